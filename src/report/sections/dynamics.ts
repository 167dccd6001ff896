import type { Cycles } from '../../analysis/cycles.ts';
import { Distances } from '../../analysis/distance.ts';
import { transitionGraph } from '../../analysis/graph.ts';
import { effortFor } from '../../analysis/measures.ts';
import { LEVELS, type Level, stepAt, type Trace, traceOf } from '../../analysis/trace.ts';
import { curvesFigure } from '../figures/curves.ts';
import { heatmapFigure } from '../figures/heatmap.ts';
import { histogramFigure } from '../figures/histogram.ts';
import { legiblePart, transitionsFigure } from '../figures/transitions.ts';
import { counted, formatNumber, percent, shorten } from '../format.ts';
import type { MeasuredRun } from '../measured-run.ts';
import { type Figure, numberColumns, type Section, type Table } from '../section.ts';
import { cycleCount, measuresTable } from './measures.ts';

/** The graph of a larger search would show little but its first generation. */
const LARGEST_DRAWN_SEARCH = 400;
const MOST_VISITED = 5;
const LONGEST_PROGRAM = 1200;

/** Where one run, which took a step, went: graphs, cycles, distances and the most visited states. */
export async function dynamicsOfRun(measured: MeasuredRun): Promise<Pick<Section, 'figures' | 'tables'>> {
  const { run, measures } = measured;
  const traces = { program: traceOf(run.candidates, 'program'), skeleton: traceOf(run.candidates, 'skeleton') };
  const figures: Figure[] = [];
  if (run.command !== 'evolve' || measures.steps <= LARGEST_DRAWN_SEARCH) {
    for (const level of LEVELS) figures.push(await graphOf(traces[level]));
    for (const level of LEVELS) figures.push(...(await cyclesOf(measures.graphs[level].cycles, level)));
    figures.push(await heatmapOf(traces.program, measured));
  }
  if (run.command !== 'evolve') figures.push(await sizesOf(traces.program));
  const ofRun = <Part extends Figure | Table>(part: Part): Part => ({ ...part, name: `run-${run.id}-${part.name}` });
  return {
    figures: figures.map(ofRun),
    tables: [measuresTable(measured), ...LEVELS.map((level) => ofRun(mostVisitedTable(traces[level], measured)))],
  };
}

/** Such as P1 for the first program and S3 for the third skeleton. */
const labelOf = (state: number, level: Level): string => `${level === 'program' ? 'P' : 'S'}${state + 1}`;

function mostVisited({ visits }: Trace): number[] {
  return [...visits.keys()].sort((a, b) => visits[b]! - visits[a]!).slice(0, MOST_VISITED);
}

async function graphOf(trace: Trace): Promise<Figure> {
  const { level } = trace;
  const whole = transitionGraph(trace);
  const graph = legiblePart(whole);
  const labels = new Map([0, ...mostVisited(trace)].map((state) => [state, labelOf(state, level)]));
  const cut =
    graph.nodes < whole.nodes || graph.edges.length < whole.edges.length
      ? ` Only the first ${counted(graph.nodes, 'node')} and ${formatNumber(graph.edges.length)} of their edges are drawn.`
      : '';
  return {
    name: `${level}-graph`,
    caption:
      `Transitions between ${level}s: ${counted(whole.nodes, 'node')}, ${counted(whole.edges.length, 'edge')}. ` +
      `Size shows visits. The first (${labelOf(0, level)}) and the most visited are labelled where there is room.${cut}`,
    svg: await transitionsFigure(graph, trace.visits, labels),
  };
}

async function cyclesOf(cycles: Cycles, level: Level): Promise<Figure[]> {
  const counts = Object.entries(cycles.byLength)
    .map(([length, count]) => [Number(length), count] as const)
    .filter(([length]) => cycles.exact || length <= cycles.exactUpTo!);
  if (counts.length === 0) return [];
  const cut = cycles.exact
    ? ''
    : ` There were too many to count; lengths up to ${cycles.exactUpTo} are shown, exactly.`;
  return [
    {
      name: `${level}-cycles`,
      caption: `Simple cycles of the ${level} graph (${cycleCount(cycles)} in all). Length 1 is a self-loop.${cut}`,
      svg: await histogramFigure({ x: 'Cycle length', y: 'Cycles' }, counts),
    },
  ];
}

async function heatmapOf(trace: Trace, { run, language }: MeasuredRun): Promise<Figure> {
  const matrix = new Distances(trace, language, effortFor(run.isChain)).matrix();
  const sampled = matrix.stride > 1 ? ` Sampled: one program in ${formatNumber(matrix.stride)} is shown.` : '';
  return {
    name: 'distances',
    caption:
      'Token edit distance between every two programs, over the longer length. ' +
      `A dark block is a stretch with little change; a checked one is a short cycle.${sampled}`,
    svg: await heatmapFigure(matrix),
  };
}

async function sizesOf({ programs, starts }: Trace): Promise<Figure> {
  const counts = programs.slice(Math.max(0, starts - 1)).map(({ size }) => size);
  return {
    name: 'sizes',
    caption: 'Program size. Programs that only grow are all new, without being varied.',
    svg: await curvesFigure('Tokens', [{ name: 'Size', counts }]),
  };
}

function mostVisitedTable(trace: Trace, { language }: MeasuredRun): Table {
  const { level, programs, firsts, visits } = trace;
  // The skeleton of real source is not made to be read, so a program stands for it.
  const showsSkeleton = level === 'skeleton' && language.spec.family !== 'source';
  return {
    name: `most-visited-${level}s`,
    caption: `The most visited ${level}s.`,
    columns: [
      { title: 'Node' },
      ...numberColumns('Visits', 'Share', 'First step'),
      { title: showsSkeleton ? 'Skeleton' : 'Program', kind: 'code' },
    ],
    rows: mostVisited(trace).map((state) => [
      labelOf(state, level),
      visits[state]!,
      percent(visits[state]! / programs.length),
      stepAt(trace, firsts[state]!),
      shorten(programs[firsts[state]!]![showsSkeleton ? 'skeleton' : 'text'], LONGEST_PROGRAM),
    ]),
  };
}
