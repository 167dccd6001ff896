import { distance } from 'fastest-levenshtein';
import { groupBy } from '../../common/group-by.ts';
import { definitionsIn } from '../edit/definitions.ts';
import type { Lines } from '../edit/lines.ts';
import type { CodeSite } from './code-sites.ts';

const LONGEST_LINE = 300;
/** Each placing may cost a parse. */
const MOST_LINES = 12;
const MOST_SITES = 5;
/** Strings and comments, which name nothing. */
const PROSE = { python: /"[^"]*"|'[^']*'|#.*/g, other: /"[^"]*"|'[^']*'|\/\/.*/g };
/** What a line returns or assigns to. */
const TARGET = /^(?:return\b|[\w.,:[\]*& ]*?[\w\]](?= *[-+*/:]?=(?!=)))/;
/** A name other than a field's, and the bracket if it is called. */
const NAME = /(?<![\w.])([a-z_]\w*)(\()?/gi;
const KEYWORD = /^(if|else|and|or|not|in|is|as|true|false|none|null|Math)$/i;

const textOf = ({ lines, first }: CodeSite): string => lines[first]!.trim();
const targetOf = (line: string): string | undefined => TARGET.exec(line)?.[0];

export interface LooseLine {
  readonly line: string;
  /** Those of one line with the same target, the most alike first. */
  readonly sites: readonly CodeSite[];
}

/** The new lines of a reply that can stand alone in the parent. A reply that fails as a whole often holds a good one. */
export function looseLines(reply: Lines, sites: readonly CodeSite[], isPython: boolean): LooseLine[] {
  const old = new Set([...new Set(sites.map(({ lines }) => lines))].flat().map((line) => line.trim()));
  const codeOf = (line: string): string => line.replace(PROSE[isPython ? 'python' : 'other'], '').trimEnd();
  const written = [...new Set(reply.map((line) => line.trim()))].filter(
    (line) => line.length <= LONGEST_LINE && !old.has(line),
  );
  const namesIn = (lines: Lines): RegExpExecArray[] => lines.flatMap((line) => [...codeOf(line).matchAll(NAME)]);
  const names = new Set(namesIn([...old]).map(([, name]) => name));
  // What the reply names without calling it, it may assign or import. Any other function is taken to be built in.
  const helpers = new Set([
    ...definitionsIn(written),
    ...namesIn(written).flatMap(([, name, isCalled]) => (isCalled ? [] : name)),
  ]);
  const standsAlone = (code: string): boolean =>
    !code.endsWith(',') &&
    [...code.matchAll(NAME)].every(
      ([, name = '', isCalled]) => names.has(name) || (isCalled ? !helpers.has(name) : KEYWORD.test(name)),
    );
  const singles = sites.filter((site) => site.end - site.first === 1 && textOf(site).length <= LONGEST_LINE);
  const byTarget = groupBy(singles, (site) => targetOf(textOf(site)));
  byTarget.delete(undefined);
  return written
    .filter((line) => byTarget.has(targetOf(line)) && standsAlone(codeOf(line)))
    .slice(0, MOST_LINES)
    .map((line) => {
      const rivals = byTarget.get(targetOf(line))!.map((site) => ({ site, edits: distance(line, textOf(site)) }));
      const nearest = rivals.sort((a, b) => a.edits - b.edits).slice(0, MOST_SITES);
      return { line, sites: nearest.map(({ site }) => site) };
    });
}
