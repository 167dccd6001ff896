import type { study } from '../index.ts';

/** What the first of `study`'s two forms gives. */
export type Estimate = typeof study extends { (options: never): Promise<infer Dry>; (options: never): Promise<unknown> }
  ? Dry
  : never;

const count = (value: number): string => value.toLocaleString('en');
const dollars = (cost: number): string => (cost > 0 && cost < 0.01 ? 'under $0.01' : `$${cost.toFixed(2)}`);

export function estimateInWords(estimate: Estimate): string {
  const { cells, runs, calls, cost, costAtTokenLimit, maxCost = Infinity, maxCalls = Infinity, models } = estimate;
  return [
    `Cells: ${count(cells)}`,
    `Runs: ${count(runs)}`,
    `Model calls: ${count(calls)}${calls > 0 ? ', and more if replies need repair' : ''}`,
    ...models.map(
      (row) => `  ${row.model}: ${count(row.calls)} calls, ${row.cost === null ? 'price unknown' : dollars(row.cost)}`,
    ),
    cost === null
      ? 'Estimated cost: unknown. If a model is not free, give --price IN,OUT.'
      : `Estimated cost: ${dollars(cost)}${cost > 0 ? `, or ${dollars(costAtTokenLimit!)} if every reply reaches its token limit` : ''}`,
    (cost ?? 0) > maxCost && `It would stop at the cap of $${maxCost}. To finish, give a larger --max-cost.`,
    calls > maxCalls && `It would stop at the cap of ${count(maxCalls)} calls. To finish, give a larger --max-calls.`,
  ]
    .filter(Boolean)
    .join('\n');
}
