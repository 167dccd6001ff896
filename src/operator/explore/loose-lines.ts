import { distance } from 'fastest-levenshtein';
import { groupBy } from '../../common/group-by.ts';
import type { Lines } from '../edit/lines.ts';
import type { CodeSite } from './code-sites.ts';

const LONGEST_LINE = 300;
/** Each placing may cost a parse. */
const MOST_LINES = 12;
const MOST_SITES = 5;
const COMMENT = /\s(#|\/\/ ).*/;
/** What a line returns or assigns to. */
const TARGET = /^(?:return\b|[\w.,:[\]*& ]*?[\w\]](?= *[-+*/:]?=(?!=)))/;
/** Names other than those of fields and of what is called. */
const VARIABLE = /(?<![\w.])[a-z_]\w*\b(?!\()/gi;
const KEYWORD = /^(if|else|and|or|not|in|is|as|true|false|none|null|Math)$/i;

const textOf = ({ lines, first }: CodeSite): string => lines[first]!.trim();
const targetOf = (line: string): string | undefined => TARGET.exec(line)?.[0];

export interface LooseLine {
  readonly line: string;
  /** Those of one line with the same target, the most alike first. */
  readonly sites: readonly CodeSite[];
}

/** The new lines of a reply that can stand alone in the parent. A reply that fails as a whole often holds a good one. */
export function looseLines(reply: Lines, sites: readonly CodeSite[]): LooseLine[] {
  const old = new Set([...new Set(sites.map(({ lines }) => lines))].flat().map((line) => line.trim()));
  const variables = new Set([...old].join('\n').match(VARIABLE));
  const isKnown = (name: string): boolean => variables.has(name) || KEYWORD.test(name);
  const singles = sites.filter((site) => site.end - site.first === 1 && textOf(site).length <= LONGEST_LINE);
  const byTarget = groupBy(singles, (site) => targetOf(textOf(site)));
  byTarget.delete(undefined);
  return [...new Set(reply.map((line) => line.trim()))]
    .filter((line) => line.length <= LONGEST_LINE && !old.has(line) && byTarget.has(targetOf(line)))
    .filter((line) => (line.replace(COMMENT, '').match(VARIABLE) ?? []).every(isKnown))
    .slice(0, MOST_LINES)
    .map((line) => {
      const rivals = byTarget.get(targetOf(line))!.map((site) => ({ site, edits: distance(line, textOf(site)) }));
      const nearest = rivals.sort((a, b) => a.edits - b.edits).slice(0, MOST_SITES);
      return { line, sites: nearest.map(({ site }) => site) };
    });
}
