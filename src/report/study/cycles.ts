import type { GraphMeasures } from '../../analysis/measures.ts';
import { deviationOf, meanOf } from '../../analysis/statistics.ts';
import { LEVELS, type Level } from '../../analysis/trace.ts';
import { histogramFigure } from '../figures/histogram.ts';
import { counted, significant } from '../format.ts';
import type { MeasuredRun } from '../measured-run.ts';
import { type Figure, numberColumns, type Section, type Table } from '../section.ts';

export interface Chains {
  readonly label: string;
  /** At least one. */
  readonly chains: readonly MeasuredRun[];
}

const TITLES = ['Mean cycle length', 'Shortest cycle', 'Longest cycle', 'Degree entropy', 'Successor entropy'];

/** The transition graphs of each group in figures, and the cycle lengths of the `typical` group. */
export async function cyclesSection(groups: readonly Chains[], typical: Chains): Promise<Section> {
  const figures: Figure[] = [];
  for (const level of LEVELS) figures.push(...(await lengthsFigure(typical, level)));
  return { heading: 'Cycles', figures, tables: [graphsTable(groups)] };
}

const lengthsOf = ({ cycles }: GraphMeasures): (readonly [length: number, count: number])[] =>
  Object.entries(cycles.byLength).map(([length, count]) => [Number(length), count]);

/** In the order of `TITLES`. A graph without cycles, or with too many to count, has no lengths. */
function figuresOf(graph: GraphMeasures): (number | undefined)[] {
  const lengths = graph.cycles.exact ? lengthsOf(graph) : [];
  const mean = lengths.reduce((sum, [length, count]) => sum + (length * count) / graph.cycles.count, 0);
  return [mean || undefined, lengths[0]?.[0], lengths.at(-1)?.[0], graph.degreeEntropy, graph.successorEntropy];
}

function graphsTable(groups: readonly Chains[]): Table {
  const rows = LEVELS.flatMap((level) =>
    groups.map(({ label, chains }) => {
      const all = chains.map(({ measures }) => figuresOf(measures.graphs[level]));
      const samples = TITLES.map((_, column) => all.flatMap((figures) => figures[column] ?? []));
      return {
        head: [level, label, chains.length, samples[0]!.length],
        moments: samples.map((values) => [meanOf(values), deviationOf(values)].slice(0, values.length)),
      };
    }),
  );
  const head = ['Graph', 'Cell', 'Chains', 'With lengths'];
  return {
    name: 'graphs',
    caption:
      'Transition graphs of the complete chains: mean ± standard deviation. Lengths leave out graphs with no cycle, or with too many to count. Degree entropy, as in the paper’s table, falls with a graph’s size.',
    columns: [...head.slice(0, 2).map((title) => ({ title })), ...numberColumns(...head.slice(2), ...TITLES)],
    rows: rows.map((row) => [
      ...row.head,
      ...row.moments.map((pair) => pair.map((value, index) => significant(value, 3 - index)).join(' ± ')),
    ]),
    data: [
      [...head, ...TITLES.flatMap((title) => [title, `${title} (SD)`])],
      ...rows.map((row) => [...row.head, ...row.moments.flatMap(([mean, deviation]) => [mean ?? '', deviation ?? ''])]),
    ],
  };
}

async function lengthsFigure({ label, chains }: Chains, level: Level): Promise<Figure[]> {
  const graphs = chains.map(({ measures }) => measures.graphs[level]);
  const longest = Math.min(...graphs.map(({ cycles }) => cycles.exactUpTo ?? Infinity));
  const counts = graphs
    .flatMap(lengthsOf)
    .filter(([length]) => length <= longest)
    .map(([length, count]) => [length, count / graphs.length] as const);
  if (counts.length === 0) return [];
  const cut = longest < Infinity ? ` Those longer than ${longest} were too many to count.` : '';
  return [
    {
      name: `mean-${level}-cycles`,
      caption: `Simple cycles of the ${level} graph, as a mean over ${counted(graphs.length, 'chain')} of “${label}”. Length 1 is a self-loop.${cut}`,
      svg: await histogramFigure({ x: 'Cycle length', y: 'Cycles a chain' }, counts),
    },
  ];
}
