import { median } from 'simple-statistics';
import type { Line } from './row.ts';

export function figure(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

/** The median, with the range of the rounds. */
export function spread(values: readonly number[], unit = ''): string {
  const range = values.length > 1 ? ` (${figure(Math.min(...values))} to ${figure(Math.max(...values))})` : '';
  return `${figure(median([...values]))}${unit}${range}`;
}

export function markdown(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Round is set against round, or against the other side's median where it ran another number of times. */
function ratiosOf({ ours, isMoreBetter }: Line, theirs: readonly number[]): number[] {
  return ours.map((own, round) => {
    const other = theirs.length === ours.length ? theirs[round]! : median([...theirs]);
    return isMoreBetter ? own / other : other / own;
  });
}

function cellsOf(line: Line): string[] {
  const { job, unit, ours, against = '', theirs, target } = line;
  const own = [job, spread(ours, ` ${unit}`)];
  if (!theirs) return [...own, '', '', '', ''];
  const ratios = ratiosOf(line, theirs);
  const verdict = target ? `${figure(target)}x: ${median(ratios) >= target ? 'met' : '**missed**'}` : '';
  return [...own, against, spread(theirs, ` ${unit}`), spread(ratios, 'x'), verdict];
}

export function tableOf(lines: readonly Line[]): string {
  return markdown(['Job', 'ramify', 'Against', 'Its figure', 'Ratio', 'Target'], lines.map(cellsOf));
}
