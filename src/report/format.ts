import { quantileOf } from '../analysis/statistics.ts';

const SHORTEST_PART = 8;
const GROUPED = new Intl.NumberFormat('en-US', { maximumFractionDigits: 1 });

export const formatNumber = (value: number): string => GROUPED.format(value);

/** For a number of any magnitude, such as a score. */
export function significant(value: number, digits = 4): string {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size >= 1e6 || (size > 0 && size < 1e-4) ? rounded.toExponential() : String(rounded);
}

export const formatScore = (score: number): string => significant(score, 6);

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

/** Rounds to 0% or 100% only what is so. */
export function percent(share: number): string {
  if (share > 0 && share < 0.01) return '<1%';
  return share > 0.99 && share < 1 ? '>99%' : `${Math.round(100 * share)}%`;
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…` : text;
}

/** Cuts the longest parts of labels, between their commas, to fit in `longest` or as near as keeps them distinct. */
export function shortLabels(labels: readonly string[], longest: number): string[] {
  const lines = labels.map(plainLine);
  const short = lines.map((line) => {
    const cutTo = (length: number): string =>
      line
        .split(', ')
        .map((part) => shorten(part, length))
        .join(', ');
    let length = Math.min(longest, line.length);
    while (length > SHORTEST_PART && cutTo(length).length > longest) length--;
    return cutTo(length);
  });
  return new Set(short).size < new Set(lines).size ? shortLabels(lines, 2 * longest) : short;
}

/** One line that cannot move a terminal's cursor, recolour it or reverse its text. */
export function plainLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, ' ').trim();
}

export const median = (values: readonly number[]): number => quantileOf(values, 0.5);

/** The one value, or the median with the range. */
export function spread(values: readonly number[], format: (value: number) => string = formatNumber): string {
  const [least, most] = [format(Math.min(...values)), format(Math.max(...values))];
  return least === most ? least : `${format(median(values))} (${least}${least.includes('-') ? ' to ' : '–'}${most})`;
}
