import { DEPTHS, type Gains, gainsOf, type Yield } from '../../analysis/gains.ts';
import { type ApartKind, intakeOf } from '../../analysis/intake.ts';
import { countRepeats, type RepeatCounts, repeatsBy, SAMENESS, type Visit, visitsOf } from '../../analysis/repeats.ts';
import { thinned } from '../../analysis/statistics.ts';
import { dollars } from '../../common/dollars.ts';
import type { Run } from '../../lineage/run.ts';
import { APART_NAMES, DEPTH_NAMES, inputOf, SAMENESS_NAMES, shareOf } from '../audit-findings.ts';
import { COLOURS, chart, countAxis } from '../figures/chart.ts';
import { counted, formatScore, percent, plainLine, shorten } from '../format.ts';
import { type Figure, numberColumns, type Section, type Table } from '../section.ts';

type Row = Table['rows'][number];
type Group = readonly [name: string, counts: RepeatCounts];

const MOST_DRAWN_RUNS = 3;
const MOST_KINDS = 12;
const MOST_NAMED_ROWS = 5;
const MOST_STRETCHES = 25;
const SHORTEST_STRETCH = 10;
const LONGEST_LABEL = 70;

/** How much of each run was repeats, who made them and when, and which changes brought the gains. */
export async function repeatsSection(runs: readonly Run[]): Promise<Section> {
  const figures: Figure[] = [];
  const groups: Group[] = [];
  const yields: Row[] = [];
  const apart: Row[] = [];
  const isDetailed = runs.length <= MOST_DRAWN_RUNS;
  for (const run of runs) {
    const visits = visitsOf(run);
    const gains = gainsOf(run.candidates);
    const name = runs.length > 1 ? inputOf(run) : 'Whole run';
    const under = (rows: Row[]): Row[] =>
      runs.length > 1 && rows.length > 0 ? [rows[0]!.map((_, column) => (column === 0 ? name : '')), ...rows] : rows;
    groups.push([name, countRepeats(visits)]);
    apart.push(...under(apartRows(run)));
    if (!isDetailed || visits.length === 0) continue;
    groups.push(...groupsOf(visits));
    yields.push(...under(yieldRows(gains)));
    figures.push(...(await figuresOf(run.id, runs.length > 1 ? `${name}: ` : '', visits, gains)));
  }
  const tables = [
    repeatsTable('repeats', 'Programs that repeated an earlier one of their run.', groups),
    costTable(groups),
    {
      name: 'gains',
      caption: 'Children by what they changed in their first parent, and by the operator that made them.',
      columns: [
        { title: 'Kind of change' },
        ...numberColumns('Children', 'Failed', 'Beat the parent', 'New bests', 'Rise of the best'),
      ],
      rows: yields,
    },
    {
      name: 'set-apart',
      caption: 'Rows that were set apart or lack a parent. The store names them all.',
      columns: [{ title: 'Rows' }, ...numberColumns('Count'), { title: 'The first of them', kind: 'code' as const }],
      rows: apart,
    },
  ];
  return {
    heading: 'Repeats and gains',
    prose: [
      'A program can repeat an earlier one to the letter, in all but comments and layout, or in its skeleton, where names and literals may differ too. Each level includes the one before it. A repeated skeleton is not always waste: it is also how constants are tuned.',
    ],
    figures,
    tables: tables.filter(({ rows }) => rows.length > 0),
  };
}

const label = (text: string | number): string => shorten(plainLine(String(text)), LONGEST_LABEL);

function groupsOf(visits: readonly Visit[]): Group[] {
  return (['model', 'island'] as const).flatMap((field) => {
    const groups = repeatsBy(visits, field);
    return groups.length > 1 ? groups.map(([key, counts]): Group => [`– ${field} ${label(key)}`, counts]) : [];
  });
}

function repeatsTable(name: string, caption: string, groups: readonly Group[]): Table {
  return {
    name,
    caption,
    columns: [{ title: '' }, ...numberColumns('Programs', ...Object.values(SAMENESS_NAMES))],
    rows: groups.map(([group, counts]) => [
      group,
      counts.programs,
      ...SAMENESS.map((level) => shareOf(counts[level], Math.max(1, counts.programs))),
    ]),
  };
}

function costTable(groups: readonly Group[]): Table {
  return {
    ...repeatsTable('cost-of-repeats', 'What the programs cost, and the part of it that went on repeats.', []),
    rows: groups.flatMap(([group, { cost }]) => {
      if (!cost) return [];
      const parts = SAMENESS.map((level) => `${dollars(cost[level])} (${percent(cost[level] / cost.programs)})`);
      return [[group, dollars(cost.programs), ...parts]];
    }),
  };
}

function yieldRows({ bests, byDepth, byOperator }: Gains): Row[] {
  if (bests.length === 0) return [];
  const rise = bests.at(-1)!.score - bests[0]!.score;
  const rowOf = (kind: string, { children, failed, improved, newBests, gain }: Yield): Row => [
    kind,
    children,
    failed,
    shareOf(improved, children),
    newBests,
    gain > 0 ? `${formatScore(gain)} (${percent(gain / rise)})` : '0',
  ];
  const operators = [...byOperator].sort(([, a], [, b]) => b.gain - a.gain || b.children - a.children);
  const others = operators.length - MOST_KINDS;
  return [
    ...DEPTHS.filter((depth) => byDepth.has(depth)).map((depth) =>
      rowOf(`– ${DEPTH_NAMES[depth]}`, byDepth.get(depth)!),
    ),
    ...operators.slice(0, MOST_KINDS).map(([operator, earned]) => rowOf(`– made by ${label(operator)}`, earned)),
    ...(others > 0 ? [[`– and ${counted(others, 'other operator')}`, '', '', '', '', '']] : []),
  ];
}

function apartRows(run: Run): Row[] {
  const intake = intakeOf(run);
  if (!intake) return [];
  const kinds = Object.entries(intake.apart).map(([kind, ids]) => [APART_NAMES[kind as ApartKind], ids] as const);
  return [...kinds, ['whose parent is missing', intake.orphans] as const]
    .filter(([, ids]) => ids.length > 0)
    .map(([kind, ids]) => [`– ${kind}`, ids.length, ids.slice(0, MOST_NAMED_ROWS).map(plainLine).join('\n')]);
}

async function figuresOf(id: number, prefix: string, visits: readonly Visit[], { bests }: Gains): Promise<Figure[]> {
  const x = {
    field: 'at',
    type: 'quantitative' as const,
    axis: { ...countAxis('Program', visits.length), grid: false },
    scale: { domain: [0, visits.length], nice: false },
  };
  const stretches = Math.max(1, Math.min(MOST_STRETCHES, Math.floor(visits.length / SHORTEST_STRETCH)));
  const edgeOf = (stretch: number): number => Math.round((stretch * visits.length) / stretches);
  // The loosest level is drawn first, as each bar covers part of the one before it.
  const values = Array.from({ length: stretches }, (_, stretch) => {
    const [at, to] = [edgeOf(stretch), edgeOf(stretch + 1)];
    const counts = countRepeats(visits.slice(at, to));
    return SAMENESS.toReversed().map((level) => ({
      at,
      to,
      level: SAMENESS_NAMES[level],
      share: counts[level] / (to - at),
    }));
  }).flat();
  const repeats = {
    name: `repeats-${id}`,
    caption: `${prefix}Repeats in each stretch of about ${counted(edgeOf(1), 'program')}. Where novelty dries up, the bars near 100%.`,
    svg: await chart({
      data: { values },
      mark: { type: 'rect', stroke: 'white', strokeWidth: 0.5 },
      encoding: {
        x,
        x2: { field: 'to' },
        y: {
          field: 'share',
          type: 'quantitative',
          scale: { domain: [0, 1] },
          axis: { title: 'Repeats', format: '%', tickCount: 5 },
        },
        y2: { datum: 0 },
        color: {
          field: 'level',
          scale: { domain: Object.values(SAMENESS_NAMES), range: [COLOURS.ink, COLOURS.run, '#a9c7f0'] },
          legend: { title: null, orient: 'top', offset: 6, labelLimit: 0 },
        },
      },
    }),
  };
  if (bests.length === 0) return [repeats];
  const steps = thinned(bests, 400);
  const best = {
    name: `best-so-far-${id}`,
    caption: `${prefix}The best score so far.`,
    svg: await chart({
      data: { values: [...steps, { ...bests.at(-1), at: visits.length }] },
      mark: { type: 'line', interpolate: 'step-after', color: COLOURS.run },
      encoding: { x, y: { field: 'score', type: 'quantitative', scale: { zero: false }, title: 'Best score' } },
    }),
  };
  return [repeats, best];
}
