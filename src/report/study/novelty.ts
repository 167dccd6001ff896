import { bootstrapInterval } from '../../analysis/statistics/bootstrap.ts';
import { meanOf, thinned } from '../../analysis/statistics.ts';
import { noveltyCriterion } from '../../analysis/study/criterion.ts';
import { bySetting, type Group, isSubtree } from '../../analysis/study/groups.ts';
import { LEVELS, type Level, traceOf, uniqueCurve } from '../../analysis/trace.ts';
import type { Run } from '../../lineage/run.ts';
import { OTHERS } from '../figures/chart.ts';
import { labelledCurvesFigure } from '../figures/curves.ts';
import { scatterFigure } from '../figures/scatter.ts';
import { bandsFigure, type Stretch } from '../figures/series.ts';
import type { Figure, Section } from '../section.ts';
import { sharedBand } from '../sections/novelty.ts';
import type { Featured } from './featured.ts';

const MOST_CURVES = 150;
const POINTS_A_BAND = 31;

const curveOf = (run: Run, level: Level): number[] => uniqueCurve(traceOf(run.candidates, level));

/** The curves of single chains, the mean curves of the featured groups, and programs against skeletons. */
export async function studyNoveltySection(
  runs: readonly Run[],
  { groups, note }: Featured,
  horizon?: number,
): Promise<Section> {
  const labels = new Map(groups.flatMap(({ label, runs: own }) => own.map((run) => [run, label] as const)));
  const labelOf = (run: Run): string => labels.get(run) ?? OTHERS;
  const order = groups.map(({ label }) => label);
  const [programs, skeletons] = LEVELS.map((level) => noveltyCriterion(level, horizon));
  const counts = (run: Run): boolean => programs!.read(run) !== undefined;
  const starts = bySetting(runs, 'start');
  const alike = starts.find((start) => start.runs.some(({ candidates }) => candidates.length > 1))!;
  const moved = alike.runs.filter(({ candidates }) => candidates.length > 1);
  const shown = thinned(moved, MOST_CURVES);
  const which = `${starts.length > 1 ? `, for ${alike.label}` : ''}${shown.length < moved.length ? `; ${shown.length} of ${moved.length} are shown` : ''}`;
  const figures: Figure[] = [];
  for (const level of LEVELS) {
    const curves = shown.map((run) => ({ name: labelOf(run), counts: curveOf(run, level) }));
    figures.push({
      name: `unique-${level}s`,
      caption: `Distinct ${level}s seen so far, one line a chain${which}. The line of an unfinished chain ends early.`,
      svg: await labelledCurvesFigure(`Unique ${level}s`, curves, order),
    });
  }
  const counted = groups.map(({ label, runs: own }) => ({ label, runs: own.filter(counts) }));
  for (const level of counted.some((group) => group.runs.length > 1) ? LEVELS : []) {
    const means = counted.flatMap((group) => meanCurve(group, level));
    const stretches = [...means, ...baselineCurve(runs.filter(counts), level, Math.max(...means.map(({ x }) => x)))];
    figures.push({
      name: `mean-unique-${level}s`,
      caption: `The mean of distinct ${level}s over the ranked chains, in its 95% bootstrap band from three repeats on.`,
      svg: await bandsFigure({ x: 'Step', y: `Unique ${level}s` }, stretches, { zero: true, isLinear: true, order }),
    });
  }
  const dots = runs
    .filter(counts)
    .map((run) => ({ label: labelOf(run), x: programs!.read(run)!, y: skeletons!.read(run)! }));
  if (dots.length > 0) {
    figures.push({
      name: 'programs-and-skeletons',
      caption: `Skeletons against programs${horizon ? ` at step ${horizon}` : ''}, a dot a chain. One at the lower right changes details only.`,
      svg: await scatterFigure({ x: 'Unique programs', y: 'Unique skeletons' }, dots, { order, isLinear: true }),
    });
  }
  return { heading: 'Novelty', prose: ['A curve that flattens has stopped finding anything new.', ...note], figures };
}

/** As far as the shortest chain goes. */
function meanCurve({ label, runs }: Group, level: Level): Stretch[] {
  if (runs.length === 0) return [];
  const curves = new Map(runs.map((run) => [run, curveOf(run, level)]));
  const shortest = [...curves.values()].reduce((a, b) => (a.length <= b.length ? a : b));
  return thinned([...shortest.keys()], POINTS_A_BAND).map((x) => {
    const here = runs.flatMap((run) => curves.get(run)![x] ?? []);
    const y = meanOf(here);
    const [low, high] = bootstrapInterval(here, meanOf) ?? [y, y];
    return { label, x, y, low, high };
  });
}

/** The mean of the chains' own baseline, where they share one and the study has no subtree cell. */
function baselineCurve(runs: readonly Run[], level: Level, steps: number): Stretch[] {
  const band = runs.some(isSubtree)
    ? undefined
    : sharedBand(
        runs.map((run) => ({ run })),
        level,
      );
  const points = thinned([...(band?.mean.slice(0, steps + 1) ?? []).entries()], POINTS_A_BAND);
  return points.map(([x, y]) => ({ label: 'subtree baseline', x, y, low: y, high: y }));
}
