import { errorRatesOf } from '../../analysis/errors.ts';
import type { Group } from '../../analysis/study/groups.ts';
import { fallbacksOf } from '../../analysis/usage.ts';
import { sharesFigure } from '../figures/shares.ts';
import { formatNumber, percent, shorten } from '../format.ts';
import { labelWithin } from '../measured-run.ts';
import { type Figure, numberColumns, type Section, type Table } from '../section.ts';

const LONGEST_REASON = 240;

/** Error rates by operator and cause. */
export async function errorSection(groups: readonly Group[]): Promise<Section> {
  const rates = groups.flatMap(({ label, runs }) => {
    const fallbacks = fallbacksOf({ fallbacks: runs.flatMap((run) => run.fallbacks) });
    return errorRatesOf(runs).map((rate) => ({
      ...rate,
      name: labelWithin(groups, label, rate.operator),
      fallbacks: rate.stage === 'reply' ? (fallbacks[rate.operator]?.[rate.cause] ?? 0) : '',
    }));
  });
  if (rates.length === 0) return { heading: 'Errors', prose: ['No reply was unusable, and no evaluation failed.'] };
  const nouns = { reply: 'replies', evaluation: 'programs' };
  const shares = rates.map(({ name, stage, cause, count, outOf }) => ({
    bar: `${name} ${nouns[stage]}`,
    label: cause,
    share: count / outOf,
  }));
  const figure: Figure = {
    name: 'error-rates',
    caption: 'Each operator’s unusable replies, and its programs that got no score, by cause.',
    svg: await sharesFigure('Error rate', shares),
  };
  const table: Table = {
    name: 'errors',
    caption: 'Errors by operator and cause. A fallback is a fixed rule that stood in after the last repair failed.',
    columns: [
      { title: 'Operator' },
      { title: 'Cause' },
      ...numberColumns('Errors', 'Rate', 'Fallbacks'),
      { title: 'First reason', kind: 'code' },
    ],
    rows: rates.map(({ name, stage, cause, count, outOf, fallbacks, reason }) => [
      name,
      cause,
      `${formatNumber(count)} of ${formatNumber(outOf)} ${nouns[stage]}`,
      percent(count / outOf),
      fallbacks,
      shorten(reason, LONGEST_REASON),
    ]),
  };
  return { heading: 'Errors', figures: [figure], tables: [table] };
}
