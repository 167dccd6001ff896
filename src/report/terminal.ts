import { plainLine } from './format.ts';
import type { Listing, Table, Verdict } from './section.ts';

const LINE_WIDTH = 100;

/** A verdict as plain text. Every line passes through `plainLine`, so untrusted text loses its control characters. */
export function printVerdict({ headline, listings = [], comparison, front, findings, advice }: Verdict): string {
  return [
    wrap('Verdict: ', headline),
    list(listings),
    ...[comparison, front].map((table) => (table ? align(table) : [])),
    findings.flatMap((finding) => wrap('- ', finding)),
    advice.length > 0 ? ['Try next:', ...advice.flatMap((suggestion) => wrap('  ', suggestion))] : [],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** Never wrapped, so that it can be pasted. */
function list(listings: readonly Listing[]): string[] {
  const width = Math.max(...listings.map(({ title }) => title.length + 1));
  return listings.map(({ title, text }) => `  ${`${title}:`.padEnd(width)} ${plainLine(text)}`);
}

function align({ columns, rows }: Table): string[] {
  const lines = [columns.map(({ title }) => title), ...rows].map((row) => row.map((cell) => plainLine(String(cell))));
  const widths = columns.map((_, index) => Math.max(...lines.map((line) => line[index]!.length)));
  const pad = (cell: string, index: number): string =>
    columns[index]!.kind === 'number' ? cell.padStart(widths[index]!) : cell.padEnd(widths[index]!);
  return lines.map((line) => `  ${line.map(pad).join('   ')}`.trimEnd());
}

function wrap(prefix: string, text: string): string[] {
  const lines = plainLine(text).match(new RegExp(`\\S.{0,${LINE_WIDTH - prefix.length - 1}}(?= |$)|\\S+`, 'gu')) ?? [];
  return lines.map((line, index) => (index === 0 ? prefix : ' '.repeat(prefix.length)) + line);
}
