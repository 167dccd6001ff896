import { intakeOf } from '../analysis/intake.ts';
import { LEVELS, type Level } from '../analysis/trace.ts';
import { totalUsageOf } from '../analysis/usage.ts';
import { adviceOf } from './advice.ts';
import { auditVerdict } from './audit-findings.ts';
import { judgeEvolution } from './evolution/verdict.ts';
import { billOf, caveatsOf, dynamicsOf, endingsOf, headlineOf, summaryOf } from './findings.ts';
import { formatNumber, median, percent, spread } from './format.ts';
import { baselineAtEnd, behavioursOf, isStudy, type MeasuredRun, nameOf } from './measured-run.ts';
import { numberColumns, type Table, type Verdict } from './section.ts';
import { judgeStudy } from './study/verdict.ts';
import { printVerdict } from './terminal.ts';

export type { MeasuredRun };

/** The verdict on one run, or one summary of several, as plain text for a terminal. */
export const verdictOf = (runs: readonly MeasuredRun[]): string => printVerdict(judge(runs));

export function judge(runs: readonly MeasuredRun[]): Verdict {
  const [first] = runs;
  if (!first) return { headline: 'There are no runs to judge.', findings: [], advice: [] };
  if (isStudy(runs)) return judgeStudy(runs);
  if (first.run.command === 'evolve') return judgeEvolution(runs);
  const audit = auditVerdict(runs.map(({ run }) => run));
  if (!audit) return judgeChains(runs);
  const lists = runs.filter(({ run }) => !intakeOf(run));
  return { ...audit, findings: [...audit.findings, ...lists.map((list) => `${nameOf(list)}: ${headlineOf(list)}`)] };
}

function judgeChains(runs: readonly MeasuredRun[]): Verdict {
  const first = runs[0]!;
  const usage = totalUsageOf(runs.map(({ run }) => run));
  const { headline, dynamics } =
    runs.length > 1 ? summaryOf(runs) : { headline: headlineOf(first), dynamics: dynamicsOf(first) };
  const moved = runs.filter(({ measures }) => measures.steps > 0);
  return {
    headline,
    ...(moved.length > 0 && { comparison: comparisonOf(moved) }),
    findings: [...endingsOf(runs), ...dynamics, ...caveatsOf(runs, usage), ...billOf(usage)],
    advice: adviceOf(runs, usage),
  };
}

function comparisonOf(runs: readonly MeasuredRun[]): Table {
  const hasBaseline = runs.every((measured) => baselineAtEnd(measured, 'program'));
  const baseline = (level: Level): string => {
    const ends = runs.map((measured) => baselineAtEnd(measured, level)!);
    const typical = (key: 'mean' | 'low' | 'high'): string => formatNumber(median(ends.map((end) => end[key])));
    return `${typical('mean')} (${typical('low')}–${typical('high')})`;
  };
  const column = (value: (measured: MeasuredRun) => number, format = formatNumber): string =>
    spread(runs.map(value), format);
  const ours = runs.length > 1 ? 'Median (range)' : 'This run';
  return {
    name: 'comparison',
    caption: `Distinct programs and shapes, the start included. Steps: ${column(({ measures }) => measures.steps)}.`,
    columns: [{ title: '' }, ...numberColumns(ours, ...(hasBaseline ? ['Subtree baseline (95%)'] : []), 'Revisits')],
    rows: [
      ...LEVELS.map((level) => [
        level === 'program' ? 'Programs' : 'Shapes (skeletons)',
        column(({ measures }) => measures.graphs[level].nodes),
        ...(hasBaseline ? [baseline(level)] : []),
        column(({ measures }) => measures.novelty[level].revisitRate, percent),
      ]),
      ...behaviourRows(runs, hasBaseline),
    ],
  };
}

function behaviourRows(runs: readonly MeasuredRun[], hasBaseline: boolean): string[][] {
  const counts = runs.flatMap(({ run, measures: { steps } }) => {
    const behaviours = behavioursOf(run);
    return behaviours ? { ...behaviours, revisitRate: 1 - (behaviours.unique - 1) / steps } : [];
  });
  if (counts.length < runs.length) return [];
  const baselines = counts.flatMap(({ baseline }) => baseline ?? []);
  return [
    [
      'Behaviours',
      spread(counts.map(({ unique }) => unique)),
      ...(hasBaseline ? [baselines.length > 0 ? formatNumber(median(baselines)) : ''] : []),
      spread(
        counts.map(({ revisitRate }) => revisitRate),
        percent,
      ),
    ],
  ];
}
