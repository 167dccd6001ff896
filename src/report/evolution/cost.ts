import { groupBy, meanOf, quantileOf, thinned } from '../../analysis/statistics.ts';
import { costOf, totalUsageOf } from '../../analysis/usage.ts';
import { MOST_DOTS, scatterFigure } from '../figures/scatter.ts';
import { dollars, significant } from '../format.ts';
import { labelWithin, type RunGroup } from '../measured-run.ts';
import { numberColumns, type Section, type Table } from '../section.ts';

/** Time and cost of each group, then tokens and latency of each operator. */
export async function costSection(groups: readonly RunGroup[]): Promise<Section> {
  const operators = groups.flatMap(({ label, runs }) =>
    [
      ...groupBy(
        runs.flatMap(({ calls }) => calls),
        ({ operator }) => operator,
      ),
    ].map(([operator, calls]) => ({
      label: labelWithin(groups, label, operator),
      calls,
    })),
  );
  if (operators.length === 0) return { heading: 'Time and cost', tables: [costTable(groups)] };
  const table: Table = {
    name: 'operators',
    caption: 'Calls by operator, repairs included. Tokens are means a call.',
    columns: [
      { title: 'Operator' },
      ...numberColumns('Calls', 'Tokens in', 'Tokens out', 'Median seconds', '95th percentile', 'Total cost'),
    ],
    rows: operators.map(({ label, calls }) => [
      label,
      calls.length,
      Math.round(meanOf(calls.map(({ tokens }) => tokens.input))),
      Math.round(meanOf(calls.map(({ tokens }) => tokens.output))),
      ...[0.5, 0.95].map((share) =>
        significant(
          quantileOf(
            calls.map(({ seconds }) => seconds),
            share,
          ),
          3,
        ),
      ),
      dollars(costOf(calls)),
    ]),
  };
  const perOperator = Math.ceil(MOST_DOTS / operators.length);
  const shown = operators.flatMap(({ label, calls }) =>
    thinned(calls, Math.max(2, perOperator)).map((call) => ({ label, ...call })),
  );
  const sampled = operators.some(({ calls }) => calls.length > perOperator) ? ' A sample is shown.' : '';
  const figures = [
    {
      name: 'tokens',
      caption: `The lengths of prompt and reply, a dot a call.${sampled}`,
      svg: await scatterFigure(
        { x: 'Tokens in', y: 'Tokens out' },
        shown.map(({ label, tokens }) => ({ label, x: tokens.input, y: tokens.output })),
      ),
    },
    {
      name: 'latency',
      caption: `The time of a call against the length of its reply.${sampled}`,
      svg: await scatterFigure(
        { x: 'Tokens out', y: 'Seconds' },
        shown.map(({ label, tokens, seconds }) => ({ label, x: tokens.output, y: seconds })),
      ),
    },
  ];
  return { heading: 'Time and cost', figures, tables: [costTable(groups), table] };
}

function costTable(groups: readonly RunGroup[]): Table {
  return {
    name: 'cost',
    caption: 'Means a run, with the standard deviation of the time. Evaluations leave out cache hits.',
    columns: [
      { title: 'Method' },
      ...numberColumns('Runs', 'Seconds', 'Evaluations', 'Calls', 'Tokens in', 'Tokens out', 'Cost'),
    ],
    rows: groups.map(({ label, runs }) => {
      const { calls, tokens, cost } = totalUsageOf(runs);
      const seconds = meanOf(runs.map((run) => run.seconds));
      const variance = runs.reduce((sum, run) => sum + (run.seconds - seconds) ** 2, 0) / (runs.length - 1);
      return [
        label,
        runs.length,
        significant(seconds, 3) + (runs.length > 1 ? ` ± ${significant(Math.sqrt(variance), 2)}` : ''),
        meanOf(runs.map(({ evaluations }) => evaluations)),
        ...[calls, tokens.input, tokens.output].map((total) => total / runs.length),
        dollars(cost === null ? null : cost / runs.length),
      ];
    }),
  };
}
