import { deviationOf, meanOf, quantileOf, thinned } from '../../analysis/statistics.ts';
import type { Group } from '../../analysis/study/groups.ts';
import { costOf, totalUsageOf } from '../../analysis/usage.ts';
import { dollars } from '../../common/dollars.ts';
import { groupBy } from '../../common/group-by.ts';
import type { Call } from '../../lineage/call.ts';
import { MOST_DOTS, scatterFigure } from '../figures/scatter.ts';
import { stripFigure } from '../figures/strip.ts';
import { significant } from '../format.ts';
import { labelWithin } from '../measured-run.ts';
import { type Figure, numberColumns, type Section, type Table } from '../section.ts';

const AMOUNTS = {
  'Tokens in': ({ tokens }: Call) => tokens.input,
  'Tokens out': ({ tokens }: Call) => tokens.output,
  Seconds: ({ seconds }: Call) => seconds,
};

/** Time and cost of each of `all`, then tokens and latency of each operator of `groups`. */
export async function costSection(groups: readonly Group[], all = groups): Promise<Section> {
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
  if (operators.length === 0) return { heading: 'Time and cost', tables: [costTable(all)] };
  const table: Table = {
    name: 'operators',
    caption: 'Calls by operator, repairs included. Tokens are the mean for one call.',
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
  const tables = [costTable(all), table];
  // A model of the user's own need not count tokens.
  if (!operators.some(({ calls }) => calls.some(({ tokens }) => tokens.input > 0)))
    return { heading: 'Time and cost', tables };
  const figures = groups.length > 1 ? await stripsOf(operators) : [];
  const order = [...new Set(operators.map(({ calls }) => calls[0]!.operator))];
  for (const [index, { label, runs }] of groups.entries()) {
    const calls = runs.flatMap((run) => run.calls);
    for (const figure of calls.length > 0 ? await scattersOf(calls, order) : []) {
      const name = groups.length > 1 ? `${figure.name}-${index + 1}` : figure.name;
      figures.push({ ...figure, name, caption: labelWithin(groups, label, figure.caption) });
    }
  }
  return { heading: 'Time and cost', figures, tables };
}

async function stripsOf(operators: readonly { label: string; calls: readonly Call[] }[]): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [title, read] of Object.entries(AMOUNTS)) {
    const strips = operators.map(({ label, calls }) => {
      const values = calls.map(read);
      const interval = [quantileOf(values, 0.25), quantileOf(values, 0.75)] as const;
      return { label, values, centre: quantileOf(values, 0.5), interval };
    });
    figures.push({
      name: `${title.toLowerCase().replace(' ', '-')}-by-operator`,
      caption: `${title}: a sample of the calls, with the median and the middle half of all.`,
      svg: await stripFigure(title, strips),
      isWide: true,
    });
  }
  return figures;
}

async function scattersOf(calls: readonly Call[], order: readonly string[]): Promise<Figure[]> {
  const operators = [...groupBy(calls, ({ operator }) => operator).values()];
  const shown = operators.flatMap((own) => thinned(own, Math.max(2, Math.floor(MOST_DOTS / operators.length))));
  const sampled = shown.length < calls.length ? ' A sample is shown.' : '';
  const scatter = (x: keyof typeof AMOUNTS, y: keyof typeof AMOUNTS): Promise<string> => {
    const dots = shown.map((call) => ({ label: call.operator, x: AMOUNTS[x](call), y: AMOUNTS[y](call) }));
    return scatterFigure({ x, y }, dots, { order });
  };
  return [
    {
      name: 'tokens',
      caption: `The lengths of prompt and reply, a dot a call.${sampled}`,
      svg: await scatter('Tokens in', 'Tokens out'),
    },
    {
      name: 'latency',
      caption: `The time of a call against the length of its reply.${sampled}`,
      svg: await scatter('Tokens out', 'Seconds'),
    },
  ];
}

function costTable(groups: readonly Group[]): Table {
  return {
    name: 'cost',
    caption:
      'The mean over the complete runs, with the standard deviation of the time. Evaluations leave out cache hits.',
    columns: [
      { title: 'Method' },
      ...numberColumns('Runs', 'Seconds', 'Evaluations', 'Calls', 'Tokens in', 'Tokens out', 'Cost'),
    ],
    rows: groups.map(({ label, runs: all }) => {
      // A run that was cut short must not pass for a quick or a cheap one.
      const complete = all.filter(({ status }) => status === 'complete');
      const runs = complete.length > 0 ? complete : all;
      const { calls, tokens, cost } = totalUsageOf(runs);
      const times = runs.map(({ seconds }) => seconds);
      return [
        complete.length > 0 ? label : `${label} (unfinished)`,
        runs.length,
        significant(meanOf(times), 3) + (runs.length > 1 ? ` ± ${significant(deviationOf(times), 2)}` : ''),
        meanOf(runs.map(({ evaluations }) => evaluations)),
        ...[calls, tokens.input, tokens.output].map((total) => total / runs.length),
        dollars(cost === null ? null : cost / runs.length),
      ];
    }),
  };
}
