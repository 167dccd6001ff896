import type { Attractor } from '../../analysis/attractor.ts';
import type { Cycles } from '../../analysis/cycles.ts';
import { intakeOf } from '../../analysis/intake.ts';
import type { Measures } from '../../analysis/measures.ts';
import { LEVELS, type Level } from '../../analysis/trace.ts';
import { attractorName } from '../findings.ts';
import { formatNumber, percent } from '../format.ts';
import { behavioursOf, type MeasuredRun, nameOf } from '../measured-run.ts';
import { PATTERN_NAMES, patternOf } from '../pattern.ts';
import { numberColumns, type Section, type Table } from '../section.ts';

const ESTIMATES = '≈ marks a mean over sampled pairs, ± its standard error';

export function measuresTable({ run, measures }: MeasuredRun): Table {
  const { graphs, novelty } = measures;
  const behaviours = behavioursOf(run);
  const row = (title: string, cell: (level: Level) => string | number): (string | number)[] => [
    title,
    ...LEVELS.map(cell),
  ];
  const marks = [
    ...(measures.sampled ? [` ${ESTIMATES}.`] : []),
    ...(LEVELS.some((level) => !graphs[level].cycles.exact) ? [' ≥ marks a count that was cut off.'] : []),
  ];
  return {
    name: `run-${run.id}-measures`,
    caption: `All measures.${marks.join('')}`,
    columns: [{ title: 'Measure' }, ...numberColumns('Programs', 'Skeletons')],
    rows: [
      row('Unique states (nodes)', (level) => graphs[level].nodes),
      row('Distinct transitions (edges)', (level) => graphs[level].edges),
      row('Steps that revisit a state', (level) => percent(novelty[level].revisitRate)),
      row('Steps that change nothing', (level) => percent(novelty[level].unchangedRate)),
      row('Steps that undo the step before', (level) => percent(novelty[level].undoRate)),
      row('Last step with a new state', (level) => novelty[level].lastNewStep || 'none'),
      ...(run.isChain ? [row('Attractor', (level) => describeAttractor(novelty[level].attractor))] : []),
      row('Simple cycles', (level) => cycleCount(graphs[level].cycles)),
      row('Successor entropy (bits)', (level) => graphs[level].successorEntropy.toFixed(3)),
      row('Degree entropy (falls with graph size)', (level) => graphs[level].degreeEntropy.toFixed(3)),
      ...(behaviours ? [['Distinct behaviours on the probe maps', behaviours.unique, '']] : []),
      ['Mean distance of a step', distance(measures, 'meanStepDistance'), ''],
      ['Mean distance of any two programs', distance(measures, 'meanPairDistance'), ''],
    ],
  };
}

/** One row a run. */
export function overviewSection(runs: readonly MeasuredRun[]): Section {
  const marks = runs.some(({ measures }) => measures.sampled) ? ` ${ESTIMATES}.` : '';
  const table: Table = {
    name: 'runs',
    caption: `Each run, with the attractor of its programs.${marks}`,
    columns: [
      ...['Run', 'Status', 'Verdict', 'Attractor'].map((title) => ({ title })),
      ...numberColumns('Seed', 'Steps', 'Programs', 'Skeletons', 'Step distance', 'Pair distance'),
    ],
    rows: runs.map((measured) => {
      const { run, measures } = measured;
      const { attractor } = measures.novelty.program;
      return [
        nameOf(measured),
        run.status,
        intakeOf(run) ? 'see above' : PATTERN_NAMES[patternOf(measured)],
        attractor ? attractorName(attractor) : 'none',
        String(run.seed),
        measures.steps,
        measures.uniquePrograms,
        measures.uniqueSkeletons,
        distance(measures, 'meanStepDistance'),
        distance(measures, 'meanPairDistance'),
      ];
    }),
  };
  return { heading: 'All runs', tables: [table] };
}

function describeAttractor(attractor: Attractor | null): string {
  if (!attractor) return 'none';
  const { enteredAt, leftAt, share } = attractor;
  const when = leftAt === null ? `from step ${enteredAt}` : `in steps ${enteredAt}–${leftAt - 1}`;
  return `${attractorName(attractor)} ${when}, ${percent(share)} of steps`;
}

export function cycleCount({ count, exact }: Cycles): string {
  return `${exact ? '' : '≥ '}${formatNumber(count)}`;
}

function distance(measures: Measures, mean: 'meanStepDistance' | 'meanPairDistance'): string {
  if (measures.steps === 0) return '';
  const value = measures[mean].toFixed(3);
  const sampling = measures.sampled?.[mean];
  return sampling ? `≈ ${value} ± ${sampling.standardError.toFixed(3)}` : value;
}
