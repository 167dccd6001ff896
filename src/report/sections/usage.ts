import { type Spending, totalUsageOf } from '../../analysis/usage.ts';
import { dollars } from '../../common/dollars.ts';
import type { Run } from '../../lineage/run.ts';
import { counted, shorten } from '../format.ts';
import { numberColumns, type Section, type Table } from '../section.ts';

const LONGEST_REASON = 400;

export function usageSection(runs: readonly Run[]): Section {
  const usage = totalUsageOf(runs);
  const operators = Object.entries(usage.byOperator);
  const models = Object.entries(usage.byModel);
  const parts: [string, Spending][] = [...models, ...(operators.length > 1 ? operators : [])];
  const spending: Table = {
    name: 'spending',
    caption: `Calls by model${operators.length > 1 ? ' and by operator' : ''}, repairs included.`,
    columns: [{ title: '' }, ...numberColumns('Calls', 'Rejected', 'Tokens in', 'Tokens out', 'Model seconds', 'Cost')],
    rows: [...parts, ...(parts.length === 1 ? [] : [['Total', usage] as const])].map(
      ([name, { calls, rejected, tokens, modelSeconds, cost }]) => [
        name,
        calls,
        rejected,
        tokens.input,
        tokens.output,
        modelSeconds,
        dollars(cost),
      ],
    ),
  };
  const failed = runs.flatMap(({ rejections, candidates }) => [
    ...rejections,
    ...candidates.flatMap(({ evaluation }) => (evaluation?.ok === false ? evaluation : [])),
  ]);
  const errors: Table = {
    name: 'errors',
    caption: 'Rejected replies and failed evaluations.',
    columns: [{ title: 'Kind' }, ...numberColumns('Count'), { title: 'First reason', kind: 'code' }],
    rows: Object.entries(usage.failures).map(([kind, count]) => [
      kind,
      count,
      shorten(failed.find((failure) => failure.kind === kind)!.reason, LONGEST_REASON),
    ]),
  };
  const wasPaidFor = usage.calls > 0 || usage.cost !== 0;
  return {
    heading: 'Calls, errors and cost',
    prose: [
      usage.calls === 0 && 'No model call is on record.',
      usage.calls > 0 && failed.length === 0 && 'Every reply could be used.',
      usage.fallbacks > 0 && `A fixed rule stood in for the model ${counted(usage.fallbacks, 'time')}.`,
    ].filter((line) => line !== false),
    tables: [...(wasPaidFor ? [spending] : []), ...(failed.length > 0 ? [errors] : [])],
  };
}
