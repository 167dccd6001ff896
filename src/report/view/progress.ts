import { html, raw } from 'hono/html';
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
  const ofRuns = isOne ? '.' : ': the median of the runs that got that far, and their middle half.';
  const stride = Math.max(1, Math.ceil(longest / MOST_POINTS));
  const byStep = (y: string, curves: readonly (readonly number[])[], zero: boolean): Promise<string> => {
    const points = curves.flatMap((curve) => sampled(curve, stride, longest));
    return seriesFigure({ x: 'Step', y }, [{ label: y, points }], { zero, isStepped: !zero });
  };

  if (runs.some(({ best }) => best)) {
    add('score', `The best score so far${ofRuns}`, await byStep('Best score', runs.map(bestCurve), false));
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
    const curves = runs.map((run) => run.curves[hasCost ? 'cost' : 'tokens']);
    const title = hasCost ? 'US dollars' : 'Tokens';
    add('spend', `${title} spent so far, repairs included${ofRuns}`, await byStep(title, curves, true));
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

/** At the same steps for every run, so that their values can be set side by side. */
function sampled(curve: readonly number[], stride: number, last: number): [number, number][] {
  return Array.from({ length: Math.ceil(last / stride) + 1 }, (_, index) => Math.min(last, index * stride))
    .filter((step) => Number.isFinite(curve[step]))
    .map((step) => [step, curve[step]!]);
}
