import { estimateOf, scoreOf } from '../../analysis/best.ts';
import { orderAgreement, thinned } from '../../analysis/statistics.ts';
import type { Group } from '../../analysis/study/groups.ts';
import type { Run } from '../../lineage/run.ts';
import { type Dot, MOST_DOTS, scatterFigure } from '../figures/scatter.ts';
import { percent } from '../format.ts';
import { labelWithin } from '../measured-run.ts';
import type { Section } from '../section.ts';

function estimatesOf(runs: readonly Run[], label = ''): Dot[] {
  return runs.flatMap(({ candidates }) =>
    candidates
      .filter((candidate) => estimateOf(candidate) !== undefined && candidate.evaluation?.ok)
      .map((candidate) => ({ label, x: scoreOf(candidate)!, y: candidate.estimate! })),
  );
}

/** How often the model's estimates put two programs in their true order, where it gave any. */
export function estimateAgreement(runs: readonly Run[]): number | undefined {
  return orderAgreement(thinned(estimatesOf(runs), MOST_DOTS).map(({ x, y }) => [x, y]));
}

export async function estimateSections(groups: readonly Group[]): Promise<Section[]> {
  const dots = groups.flatMap(({ label, runs }) => estimatesOf(runs, label));
  if (dots.length === 0) return [];
  const prose = groups.flatMap(({ label, runs }) => {
    const agreement = estimateAgreement(runs);
    return agreement === undefined ? [] : labelWithin(groups, label, describeAgreement(agreement));
  });
  const figure = {
    name: 'estimates',
    caption:
      'The score that the model guessed, which selection followed, against the true one. They agree on the line.',
    svg: await scatterFigure({ x: 'True score', y: 'Estimate' }, dots, { guide: 'diagonal' }),
  };
  return [{ heading: 'The model’s estimates', prose, figures: [figure] }];
}

export const describeAgreement = (agreement: number): string =>
  `The model’s estimates put ${percent(agreement)} of pairs of programs in their true order; a coin gets 50%.`;
