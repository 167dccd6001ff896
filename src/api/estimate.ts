import { dollars } from '../common/dollars.ts';
import { formatNumber } from '../report/format.ts';
import type { Estimate } from '../run/study/estimate.ts';

/** A dry run's estimate as plain text. */
export function estimateInWords(estimate: Estimate): string {
  const { cells, runs, calls, cost, costAtTokenLimit, maxCost = Infinity, maxCalls = Infinity, models } = estimate;
  return [
    `Cells: ${formatNumber(cells)}`,
    `Runs: ${formatNumber(runs)}`,
    `Model calls: ${formatNumber(calls)}${calls > 0 ? ', and more if replies need repair' : ''}`,
    ...models.map(
      (row) =>
        `  ${row.model}: ${formatNumber(row.calls)} calls, ${row.cost === null ? 'price unknown' : dollars(row.cost)}`,
    ),
    cost === null
      ? 'Estimated cost: unknown. If a model is not free, give --price IN,OUT.'
      : `Estimated cost: ${dollars(cost)}${cost > 0 ? `, or ${dollars(costAtTokenLimit!)} if every reply reaches its token limit` : ''}`,
    (cost ?? 0) > maxCost && `It would stop at the cap of $${maxCost}. To finish, give a larger --max-cost.`,
    calls > maxCalls &&
      `It would stop at the cap of ${formatNumber(maxCalls)} calls. To finish, give a larger --max-calls.`,
  ]
    .filter(Boolean)
    .join('\n');
}
