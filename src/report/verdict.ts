import { LEVELS, type Level } from '../analysis/trace.ts';
import { totalUsageOf, type Usage } from '../analysis/usage.ts';
import { adviceOf } from './advice.ts';
import { caveatsOf, dynamicsOf, endingsOf, headlineOf, summaryOf } from './findings.ts';
import { counted, dollars, formatNumber, median, percent, plainLine, spread } from './format.ts';
import { baselineAtEnd, type MeasuredRun } from './measured-run.ts';
import { numberColumns, type Table } from './section.ts';

export type { MeasuredRun };

/** What the terminal and the report both say. */
export interface Verdict {
  readonly headline: string;
  /** Absent where no run took a step. */
  readonly comparison?: Table;
  readonly findings: readonly string[];
  readonly advice: readonly string[];
}

const LINE_WIDTH = 100;

/** The verdict on one run, or one summary of several, as plain text for a terminal. */
export function verdictOf(runs: readonly MeasuredRun[]): string {
  const { headline, comparison, findings, advice } = judge(runs);
  return [
    wrap('Verdict: ', headline),
    comparison ? align(comparison) : [],
    findings.flatMap((finding) => wrap('- ', finding)),
    advice.length > 0 ? ['Try next:', ...advice.flatMap((suggestion) => wrap('  ', suggestion))] : [],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

export function judge(runs: readonly MeasuredRun[]): Verdict {
  const [first] = runs;
  if (!first) return { headline: 'There are no runs to judge.', findings: [], advice: [] };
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
    rows: LEVELS.map((level) => [
      level === 'program' ? 'Programs' : 'Shapes (skeletons)',
      column(({ measures }) => measures.graphs[level].nodes),
      ...(hasBaseline ? [baseline(level)] : []),
      column(({ measures }) => measures.novelty[level].revisitRate, percent),
    ]),
  };
}

function billOf({ calls, tokens, cost }: Usage): string[] {
  if (calls === 0) return [];
  const used = `${formatNumber(tokens.input)} tokens in and ${formatNumber(tokens.output)} out`;
  return [`${counted(calls, 'model call')}, ${used}, cost ${dollars(cost)}.`];
}

function align({ columns, rows }: Table): string[] {
  const lines = [columns.map(({ title }) => title), ...rows.map((row) => row.map(String))];
  const widths = columns.map((_, index) => Math.max(...lines.map((line) => line[index]!.length)));
  return lines.map((line) =>
    line
      .map((cell, index) => (index === 0 ? `  ${cell.padEnd(widths[0]!)}` : cell.padStart(widths[index]!)))
      .join('   '),
  );
}

/** Every sentence passes through here, so this is where untrusted text loses its control characters. */
function wrap(prefix: string, text: string): string[] {
  const lines = plainLine(text).match(new RegExp(`\\S.{0,${LINE_WIDTH - prefix.length - 1}}(?= |$)|\\S+`, 'gu')) ?? [];
  return lines.map((line, index) => (index === 0 ? prefix : ' '.repeat(prefix.length)) + line);
}
