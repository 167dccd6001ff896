import type { Span, TypedLanguage } from '../language/typed/tree.ts';
import type { Program } from '../lineage/candidate.ts';
import { fail } from '../lineage/checked.ts';
import type { Reading } from './consult.ts';
import { placedBlocks } from './reply-text.ts';

/** How plainly a reply offers a stretch of text as its answer. A label counts as much as a fence. */
const STANDING = { inProse: 0, endsLine: 1, setApart: 2 } as const;
const MAX_MENTIONS = 200;
const CONTEXT_LENGTH = 80;
/** "A mutation of the current program:" leads up to the answer, not to the parent. */
const NAMES_THE_PARENT =
  /(?<!\b(?:of|to|on|for|mutat\w+|modif\w+) (?:the|your|this) (?:\w+ )?)\b(?:original|parent|current|before|old|previous|from)(?: program| version| one)?(?: was| is)?\W*$/i;
const NAMES_THE_ANSWER =
  /\b(?:(?:new|mutated|final|resulting|corrected|modified|updated|full|complete) (?:program|formula)|answer|result)(?: is)?\W*$/i;
/** What stands between the pieces of a program that is written as statements, and not as one expression. */
const GLUE = /[\s,;:{}()]|\b(?:if|then|else|elif|while|do|end|not|and|or)\b/gi;

interface Mention {
  readonly text: string;
  readonly standing: number;
  /** What the words before it say that it is. */
  readonly label: 'parent' | 'answer' | undefined;
}

/**
 * Finds the program in a reply of any layout. A reply that quotes the parent beside its answer must not pass for a
 * self-loop, and a piece of a program must not stand in for the answer, be that whole or broken.
 */
export function findProgram(language: TypedLanguage, reply: string, parent?: Program): Reading<Program> {
  const whole = language.parse(reply);
  if (whole.ok) return whole;
  const mentions = mentionsIn(language, withoutComments(reply))
    .slice(-MAX_MENTIONS)
    .map((mention) => ({ ...mention, parsed: language.parse(mention.text), bare: withoutLayout(mention.text) }));
  type Read = (typeof mentions)[number];
  const isEcho = ({ parsed }: Read): boolean => parsed.ok && parsed.value.canonical === parent?.canonical;
  const bareParent = withoutLayout(parent?.text ?? '');
  const isOld = ({ bare, label }: Read): boolean => label !== 'answer' && bareParent.includes(bare);
  const isCompound = ({ text }: Read): boolean => !/^[\p{L}\p{N}_.]+$/u.test(text);

  const offers = mentions.filter(
    (mention) => mention.label !== 'parent' && (mention.standing > STANDING.inProse || isCompound(mention)),
  );
  // Beside an unchanged program, a piece of it or a short one in the prose is a remark on it.
  const echo = offers.findLast(isEcho);
  const rivals = offers.filter(
    (offer) =>
      !isEcho(offer) &&
      (!echo ||
        offer.standing >= Math.max(STANDING.endsLine, echo.standing) ||
        (!isOld(offer) && (offer.standing > STANDING.inProse || offer.text.length * 2 > echo.text.length))),
  );
  const top = Math.max(...rivals.map(({ standing }) => standing));
  const plainest = rivals.filter(({ standing }) => standing === top);
  // An account of the change shows what was taken out and what was put in.
  const isPiece = ({ bare, label }: Read): boolean =>
    label !== 'answer' && plainest.some((other) => other.bare !== bare && other.bare.includes(bare));
  const best = preferring(
    preferring(plainest, (rival) => !isPiece(rival)),
    (rival) => !isOld(rival),
  );
  const longest = Math.max(...best.map(({ text }) => text.length));
  const chosen =
    best.findLast(({ text, label }) => label === 'answer' || text.length * 2 > longest) ??
    echo ??
    onlyOne(mentions.filter((mention) => mention.label !== 'parent' || !(isEcho(mention) || isOld(mention))));
  if (chosen) return { ...chosen.parsed, attempted: chosen.text };
  return /\s/.test(reply) ? fail('no-program', 'The reply holds no program.') : { ...whole, attempted: reply };
}

function preferring<T>(items: readonly T[], isPreferred: (item: T) => boolean): readonly T[] {
  return items.some(isPreferred) ? items.filter(isPreferred) : items;
}

function onlyOne<T extends Mention>(mentions: readonly T[]): T | undefined {
  return new Set(mentions.map(({ text }) => text)).size === 1 ? mentions[0] : undefined;
}

/** In the order of the reply. */
function mentionsIn(language: TypedLanguage, reply: string): Mention[] {
  const mentions: Mention[] = [];
  let from = 0;
  for (const { code, start, end } of placedBlocks(reply)) {
    // A lone name straight after the fence was taken for the block's tag.
    if (code.trim() === '') continue;
    const inside = language.parse(code).ok
      ? [{ text: code.trim(), label: undefined }]
      : spansOf(language, code.replace(/\n\s*\n/g, '\n'));
    const label = inside.length === 1 ? labelIn(textBefore(reply, start)) : undefined;
    mentions.push(
      ...spansOf(language, reply.slice(from, start)),
      ...inside.map((mention) => ({ ...mention, standing: STANDING.setApart, label: mention.label ?? label })),
    );
    from = end;
  }
  return [...mentions, ...spansOf(language, reply.slice(from))];
}

function spansOf(language: TypedLanguage, text: string): Mention[] {
  return joinStatements(language.notation.spans(text).slice(-MAX_MENTIONS), text).map(({ start, end }) => {
    const span = text.slice(start, end).trim();
    const before = textBefore(text, start);
    const endsLine = /^[ \t`*"'$.;}]*(?:\r?\n|$)/.test(text.slice(end, end + CONTEXT_LENGTH));
    const label = labelIn(before);
    if (label === 'answer' && endsLine) return { text: span, standing: STANDING.setApart, label };
    const standsAlone = endsLine && /(?:^|[\n:])[ \t`*"'$]*$/.test(before);
    return {
      text: span,
      standing: standsAlone ? STANDING.endsLine : STANDING.inProse,
      label: label === 'parent' ? label : undefined,
    };
  });
}

/** Lines of nothing but code, one below the other, are one attempt at a program: no line of them is the answer. */
function joinStatements(spans: readonly Span[], text: string): Span[] {
  const isGlue = (between: string): boolean => between.replace(GLUE, '') === '';
  const gaps = [...spans, { start: text.length }].map(({ start }, index) =>
    text.slice(spans[index - 1]?.end ?? 0, start).split('\n'),
  );
  const lines: { first: number; last: number; isCode: boolean }[] = [];
  for (const index of spans.keys()) {
    if (index === 0 || gaps[index]!.length > 1)
      lines.push({ first: index, last: index, isCode: isGlue(gaps[index]!.at(-1)!) });
    const line = lines.at(-1)!;
    line.last = index;
    line.isCode &&= isGlue(gaps[index + 1]![0]!);
  }
  const joined: Span[] = [];
  for (const [index, { first, last, isCode }] of lines.entries()) {
    const follows = lines[index - 1]?.isCode && gaps[first]!.slice(1, -1).every((gap) => gap.trim() && isGlue(gap));
    if (isCode) joined.push({ start: (follows ? joined.pop()! : spans[first]!).start, end: spans[last]!.end });
    else joined.push(...spans.slice(first, last + 1));
  }
  return joined;
}

function labelIn(before: string): Mention['label'] {
  return NAMES_THE_PARENT.test(before) ? 'parent' : NAMES_THE_ANSWER.test(before) ? 'answer' : undefined;
}

function textBefore(text: string, index: number): string {
  return text.slice(Math.max(0, index - CONTEXT_LENGTH), index);
}

function withoutLayout(text: string): string {
  return text.replace(/\s/g, '').toLowerCase();
}

/** Models annotate the line that they changed. */
function withoutComments(text: string): string {
  return text.replace(/(?<=[(),\p{Lu}][ \t]{1,40})(?:\/\/|#|;+)[ \t].*/gu, '');
}
