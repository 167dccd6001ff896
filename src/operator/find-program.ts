import type { TypedLanguage } from '../language/typed/tree.ts';
import type { Program } from '../lineage/candidate.ts';
import { fail } from '../lineage/checked.ts';
import type { Reading } from './consult.ts';
import { fencedBlocks } from './reply-text.ts';

/** How plainly a reply offers a stretch of text as its answer. */
const STANDING = { inProse: 0, endsLine: 1, fenced: 2 } as const;
const MAX_MENTIONS = 200;
const CONTEXT_LENGTH = 80;
const NAMES_THE_PARENT =
  /\b(?:original|parent|current|before|old|previous|from)(?: program| version| one)?(?: was| is)?\W*$/i;

interface Mention {
  readonly text: string;
  readonly standing: number;
}

/**
 * Finds the program in a reply of any layout. A reply that quotes the parent beside its answer must not pass for a
 * self-loop, and a name mentioned in prose must not stand in for an answer that is broken.
 */
export function findProgram(language: TypedLanguage, reply: string, parent?: Program): Reading<Program> {
  const whole = language.parse(reply);
  if (whole.ok) return whole;
  const mentions = mentionsIn(language, reply).map((mention) => ({ ...mention, parsed: language.parse(mention.text) }));
  const isCompound = ({ text }: Mention): boolean => !/^[\p{L}\p{N}_.]+$/u.test(text);
  const offers = mentions.filter((mention) => mention.standing > STANDING.inProse || isCompound(mention));
  const changed = offers.filter(({ parsed }) => !parsed.ok || parsed.value.canonical !== parent?.canonical);
  // Beside an unchanged program that stands apart, a short piece in the prose is a remark on it.
  const echo = offers.findLast((offer) => !changed.includes(offer));
  const rivals = changed.filter(
    ({ standing, text }) => !echo || standing >= Math.max(1, echo.standing) || text.length * 2 > echo.text.length,
  );
  const lone = new Set(mentions.map(({ text }) => text)).size === 1 ? mentions[0] : undefined;
  const top = Math.max(...rivals.map(({ standing }) => standing));
  const best = rivals.filter(({ standing }) => standing === top);
  const longest = Math.max(...best.map(({ text }) => text.length));
  const chosen = best.findLast(({ text }) => text.length * 2 > longest) ?? echo ?? lone;
  if (chosen) return { ...chosen.parsed, attempted: chosen.text };
  return /\s/.test(reply) ? fail('no-program', 'The reply holds no program.') : { ...whole, attempted: reply };
}

function mentionsIn(language: TypedLanguage, reply: string): Mention[] {
  const fenced = fencedBlocks(reply).flatMap(({ code }) => {
    const texts = language.parse(code).ok ? [code] : spansOf(language, withoutComments(code)).map(({ text }) => text);
    return texts.map((text) => ({ text: text.trim(), standing: STANDING.fenced }));
  });
  return [...spansOf(language, withoutComments(reply)), ...fenced];
}

function spansOf(language: TypedLanguage, text: string): Mention[] {
  return language.notation
    .spans(text)
    .slice(-MAX_MENTIONS)
    .flatMap(({ start, end }) => {
      const before = text.slice(Math.max(0, start - CONTEXT_LENGTH), start);
      if (NAMES_THE_PARENT.test(before)) return [];
      const beginsLine = /(?:^|[\n:])[ \t`*"'$]*$/.test(before);
      const endsLine = /^[ \t`*"'$.;}]*(?:\r?\n|$)/.test(text.slice(end, end + CONTEXT_LENGTH));
      return [
        {
          text: text.slice(start, end).trim(),
          standing: beginsLine && endsLine ? STANDING.endsLine : STANDING.inProse,
        },
      ];
    });
}

/** Models annotate the line that they changed. */
function withoutComments(text: string): string {
  return text.replace(/(?<=[(),\p{Lu}][ \t]{1,40})(?:\/\/|#|;+)[ \t].*/gu, '');
}
