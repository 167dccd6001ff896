import { closest } from 'fastest-levenshtein';
import { excerpt } from '../../common/suggest.ts';
import { indenter, indentOf, isBlank, type Lines, occurrences, squeezed, withoutBlankEnds } from './lines.ts';
import type { Edit } from './read-patch.ts';

/** A place where an edit's old lines were found. */
export interface Match {
  readonly start: number;
  readonly end: number;
  /** The new lines, fitted to the place; undefined where their indentation cannot be told. */
  replacement(): Lines | undefined;
}

type Matcher = (lines: Lines, edit: Edit) => Match[];

const NEAREST_LINES = 12;

/** From the strictest to the loosest. The first that finds anything decides. */
export const MATCHERS: readonly Matcher[] = [sameLines, sameApartFromSpacing, partOfALine];

function sameLines(lines: Lines, { search, replace }: Edit): Match[] {
  const trimmed = (some: Lines): Lines => some.map((line) => line.trimEnd());
  return occurrences(trimmed(search), trimmed(lines)).map((start) => ({
    start,
    end: start + search.length,
    replacement: () => replace,
  }));
}

function sameApartFromSpacing(lines: Lines, { search, replace }: Edit): Match[] {
  const filled = lines.flatMap((line, index) => (isBlank(line) ? [] : [index]));
  const sought = search.filter((line) => !isBlank(line));
  const keys = filled.map((index) => squeezed(lines[index]!));
  return occurrences(sought.map(squeezed), keys).map((first) => {
    const found = filled.slice(first, first + sought.length);
    const actual = found.map((index) => lines[index]!);
    return {
      start: found[0]!,
      end: found.at(-1)! + 1,
      replacement: () => refit(withoutBlankEnds(replace), sought, actual),
    };
  });
}

function partOfALine(lines: Lines, { search, replace }: Edit): Match[] {
  const text = lines.join('\n');
  const sought = search.join('\n').trim();
  const matches: Match[] = [];
  for (let at = text.indexOf(sought); at >= 0 && matches.length < 10; at = text.indexOf(sought, at + 1)) {
    const after = at + sought.length;
    // "x = 1" is not to be found in "max = 10" or "x = 1.5".
    if (/^[\w.]\w/.test(text.slice(Math.max(0, at - 1), at + 1)) && at > 0) continue;
    if (/^(\w\w|\d\.)/.test(text.slice(after - 1, after + 1))) continue;
    const start = text.slice(0, at).split('\n').length - 1;
    const end = start + sought.split('\n').length;
    const head = text.slice(0, at).split('\n').at(-1);
    const tail = text.slice(after).split('\n', 1)[0];
    matches.push({ start, end, replacement: () => `${head}${replace.join('\n').trim()}${tail}`.split('\n') });
  }
  return matches;
}

/** Gives the new lines the indentation that the old ones have in the file, and not in the reply. */
function refit(replace: Lines, sought: Lines, actual: Lines): Lines | undefined {
  const [from, to] = [sought.map(indentOf), actual.map(indentOf)];
  const [first = '', ...others] = replace;
  if (indentOf(first) === to[0] && from[0] !== to[0]) return replace;

  const indented = indenter(actual);
  const restAgrees = from.every((width, index) => index === 0 || width === to[index]);
  const restIsInPlace = !/[:{([,]\s*$/.test(first) && others.every((line) => isBlank(line) || indentOf(line) >= to[0]!);
  const lostFirstIndent = from[0]! < to[0]! && restAgrees && (sought.length > 1 || restIsInPlace);
  if (lostFirstIndent) return replace.map((line, index) => (index > 0 ? line : indented(line, to[0]!)));

  const level = from.findIndex((width) => width !== from[0]);
  const scale = level < 0 ? 1 : (to[level]! - to[0]!) / (from[level]! - from[0]!);
  const fit = (width: number): number => to[0]! + (width - from[0]!) * scale;
  if (scale <= 0 || from.some((width, index) => fit(width) !== to[index])) return undefined;
  const kept = new Map(sought.map((line, index) => [line, actual[index]!]));
  return replace.map((line) => kept.get(line) ?? indented(line, fit(indentOf(line))));
}

/** The lines that a failed search most likely meant, and how many of its lines they share. */
export function nearestLines(lines: Lines, search: Lines): { text: string; shared: number } {
  const sought = withoutBlankEnds(search);
  const offsets = new Map(sought.map((line, index) => [squeezed(line), index]));
  const votes = new Map<number, number>();
  for (const [index, line] of lines.entries()) {
    const offset = /\w/.test(line) ? offsets.get(squeezed(line)) : undefined;
    if (offset !== undefined) votes.set(index - offset, (votes.get(index - offset) ?? 0) + 1);
  }
  const heads = lines.map((line) => line.trim().slice(0, 100));
  const [start, shared] = [...votes].sort((a, b) => b[1] - a[1])[0] ?? [
    heads.indexOf(closest(sought[0]!.trim().slice(0, 100), heads)),
    0,
  ];
  const differs = sought.findIndex((line, index) => squeezed(line) !== squeezed(lines[start + index] ?? ''));
  const first = Math.max(0, start + (sought.length > NEAREST_LINES ? Math.max(0, differs - 3) : 0));
  const shown = lines.slice(first, first + Math.min(sought.length + 1, NEAREST_LINES));
  return { text: shown.map((line) => excerpt(line, 200)).join('\n'), shared };
}
