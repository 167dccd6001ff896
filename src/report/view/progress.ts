import { html, raw } from 'hono/html';
import { thinned } from '../../analysis/statistics.ts';
import { LEVELS } from '../../analysis/trace.ts';
import { curvesFigure } from '../figures/curves.ts';
import { seriesFigure } from '../figures/series.ts';
import { paced } from './drawings.ts';
import type { FollowedRun } from './followed-run.ts';
import type { Markup } from './markup.ts';

const MOST_POINTS = 300;

/** Score, novelty and spend by step, for one run or several. */
export const progressFigures = paced(async (runs): Promise<Markup> => {
  const figures: Markup[] = [];
  const add = (name: string, caption: string, svg: string): number =>
    figures.push(html`<figure id="${name}">${raw(svg)}<figcaption>${caption}</figcaption></figure>`);
  const [isOne, longest] = [runs.length === 1, Math.max(...runs.map(({ steps }) => steps))];
  // The same for every run, so that their values can be set side by side.
  const steps = thinned([...Array(longest + 1).keys()], MOST_POINTS);

  if (runs.some(({ best }) => best)) {
    const points = runs
      .map(bestCurve)
      .flatMap((curve) => steps.map((step) => [step, curve[step]!] as const))
      .filter(([, score]) => Number.isFinite(score));
    const svg = await seriesFigure({ x: 'Step', y: 'Best score' }, [{ label: 'Best', points }], { isStepped: true });
    const ofRuns = ': the median of the runs that got that far, and their middle half';
    add('score', `The best score so far${isOne ? '' : ofRuns}.`, svg);
  }
  for (const level of LEVELS) {
    const curves = runs.map(({ header, curves }) => ({
      name: isOne ? 'This run' : `Run ${header.id}`,
      counts: curves[level],
    }));
    const band = isOne ? runs[0]!.baseline?.[`${level}s`] : undefined;
    const caption = `Distinct ${level}s so far. A flat curve finds nothing new.`;
    add(`unique-${level}s`, caption, await curvesFigure(`Unique ${level}s`, curves, band));
  }
  const hasCost = runs.every(({ spent }) => spent.isPriced) && runs.some(({ spent }) => spent.cost > 0);
  if (hasCost || runs.some(({ spent }) => spent.tokens > 0)) {
    const [unit, y] = hasCost ? (['cost', 'US dollars'] as const) : (['tokens', 'Tokens'] as const);
    // A run's last step takes in what it has spent since.
    const spentBy = (step: number): number =>
      runs.reduce((sum, run) => sum + (step < run.steps ? run.curves[unit][step]! : run.spent[unit]), 0);
    const points = steps.map((step) => [step, spentBy(step)] as const);
    const svg = await seriesFigure({ x: 'Step', y }, [{ label: y, points }]);
    add('spend', `${y} spent so far${isOne ? '' : ' by all these runs'}.`, svg);
  }
  return html`<div class="figures">${figures}</div>`;
});

/** By step; minus infinity until there is a score. */
function bestCurve({ entries }: FollowedRun): number[] {
  const curve = [-Infinity];
  for (const { candidate, operator, score = -Infinity } of entries) {
    if (candidate) curve[operator === 'start' ? curve.length - 1 : curve.length] = Math.max(curve.at(-1)!, score);
  }
  return curve;
}
