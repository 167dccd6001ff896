import { excerpt } from '../../common/suggest.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Prompt } from '../../lineage/call.ts';
import type { Program } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import type { Reading } from '../consult.ts';
import { findProgram } from '../find-program.ts';
import { fencedBlocks } from '../reply-text.ts';

/** One kind of reply: how a provider and the embedded model are held to it, and how any other model's is read. */
export interface ReplyForm<T> extends Pick<Prompt, 'schema' | 'grammar'> {
  /** Any words pass, so a reply is no sign that the model understood. */
  readonly isFreeText?: boolean;
  read(reply: string): Reading<T>;
}

const NUMERAL = /(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/gi;
const LIST_MARK = /^\s*(?:[-*•]\s+|\d+[.):]\s+)/;
const MAX_LINES = 40;
const MAX_REMARK = 300;

/** Up to `count` programs. Of several, those that are valid are kept. */
export function programsForm(
  language: TypedLanguage,
  count: number,
  parents: readonly Program[],
): ReplyForm<readonly Program[]> {
  const key = count === 1 ? 'program' : 'programs';
  const rules = language.notation.grammar(language.maxDepth);
  return {
    ...jsonForm(key, 'string', count === 1 ? undefined : count, String.raw`"\"" program "\""`, rules),
    read(reply) {
      const strings = valuesIn(reply, key)?.filter((value) => typeof value === 'string');
      // A list of numbers in plain text, such as a footnote's [1], is no answer.
      const given = strings?.length || reply.startsWith('{') ? strings : undefined;
      const texts = given ?? (count === 1 ? [reply] : offeredLines(language, reply, parents, count));
      const readings = texts.map((text) => findProgram(language, text, parents[0]));
      const programs = readings.flatMap((reading) => (reading.ok ? reading.value : []));
      if (programs.length > 0) return ok(programs.slice(0, count));
      return readings.find((reading) => !reading.ok) ?? fail('no-program', 'The reply holds no program.');
    },
  };
}

/** `count` positions in a list that is numbered from 1. A program copied from the list counts as its number. */
export function choicesForm(language: TypedLanguage, listed: readonly Program[], count: number): ReplyForm<number[]> {
  const numbers = listed.map((_, index) => `"${index + 1}"`).join(' | ');
  function positionOf(value: unknown): number {
    if (/^\d+$/.test(String(value))) return Number(value) - 1;
    const copy = language.parse(String(value));
    return listed.findIndex(({ canonical }) => copy.ok && canonical === copy.value.canonical);
  }
  return {
    ...jsonForm('choices', 'integer', count, 'choice', `choice ::= ${numbers}`),
    read(reply) {
      const values = valuesIn(reply, 'choices') ?? numeralsIn(reply, count);
      const positions = values.map(positionOf);
      const stranger = positions.findIndex((position) => !listed[position]);
      if (stranger >= 0) return fail('bad-answer', `${excerpt(String(values[stranger]))} is not on the list.`);
      if (positions.length >= count) return ok(positions.slice(0, count));
      return fail(
        'bad-answer',
        `The reply must give ${count} of the list's numbers, and it gives ${positions.length}.`,
      );
    },
  };
}

/** A list of `count` finite numbers, or without `count` a single one. */
export function numbersForm(key: string, count?: number): ReplyForm<number[]> {
  const wanted = count ?? 1;
  return {
    ...jsonForm(key, 'number', count, 'number', 'number ::= "-"? ("0" | [1-9] [0-9]{0,8}) ("." [0-9]{1,4})?'),
    read(reply) {
      const values = valuesIn(reply, key) ?? numeralsIn(reply, wanted);
      const numbers = values.map((value) => (String(value).trim() === '' ? Number.NaN : Number(String(value))));
      return numbers.length === wanted && numbers.every(Number.isFinite)
        ? ok(numbers)
        : fail('bad-answer', `The reply must give ${wanted === 1 ? 'one number' : `${wanted} numbers`}.`);
    },
  };
}

/** One sentence, which a later prompt will quote. */
export const REMARK_FORM: ReplyForm<string> = {
  ...jsonForm('text', 'string', undefined, String.raw`"\"" [^"\\\r\n]{1,160} "\""`, ''),
  isFreeText: true,
  read: (reply) => ok(excerpt(String(valuesIn(reply, 'text')?.[0] ?? reply).replace(/\s+/g, ' '), MAX_REMARK)),
};

/** An object with one key, which holds an item or a list of `count`. Not all providers let a schema bound a list. */
function jsonForm(
  key: string,
  type: string,
  count: number | undefined,
  item: string,
  rules: string,
): Pick<Prompt, 'schema' | 'grammar'> {
  const value = count === undefined ? item : `"[" ${Array(count).fill(item).join(' ", " ')} "]"`;
  const property = count === undefined ? { type } : { type: 'array', items: { type } };
  return {
    schema: { type: 'object', properties: { [key]: property }, required: [key], additionalProperties: false },
    grammar: `root ::= "{\\"${key}\\": " ${value} "}"\n${rules}`,
  };
}

/** The values in the reply's last JSON object or list, wherever it stands: those under `key`, or else under any. */
function valuesIn(reply: string, key: string): unknown[] | undefined {
  for (const text of (reply.match(/\{[^{}]*\}|\[[^[\]{}]*\]/g) ?? []).toReversed().sort(objectsFirst)) {
    try {
      const json = JSON.parse(text);
      const values = [json[key] ?? Object.values(json)].flat(2);
      if (values.length > 0) return values;
    } catch {
      // Brackets in prose are no JSON.
    }
  }
  return undefined;
}

function objectsFirst(one: string, other: string): number {
  return Number(other.startsWith('{')) - Number(one.startsWith('{'));
}

/** The numbers of the last line, where it holds as many as are wanted; else those of the whole reply. */
function numeralsIn(reply: string, count: number): string[] {
  const numerals = (text: string): string[] => (text.match(NUMERAL) ?? []).map((one) => one.replace(/\.$/, ''));
  const last = numerals(reply.slice(reply.lastIndexOf('\n') + 1));
  return last.length === count ? last : numerals(reply);
}

/** The lines that hold programs, without the parents where the reply quotes them beside its answer. */
function offeredLines(language: TypedLanguage, reply: string, parents: readonly Program[], count: number): string[] {
  const blocks = fencedBlocks(reply).map(({ code }) => code);
  const lines = (blocks.length > 0 ? blocks : [reply])
    .flatMap((text) => (language.parse(text).ok && !text.includes('\n') ? [text] : text.split('\n')))
    .slice(-MAX_LINES)
    .map((line) => line.replace(LIST_MARK, ''));
  const offers = lines.flatMap((line) => {
    const reading = findProgram(language, line);
    // A lone number in a sentence, as in "Here are 2 children", is no offer.
    const isOffer = reading.ok && (reading.value.size > 1 || line.trim().endsWith(reading.value.text));
    return isOffer ? reading.value : [];
  });
  const fresh = offers.filter(({ canonical }) => parents.every((parent) => parent.canonical !== canonical));
  const chosen = offers.length > count && fresh.length > 0 ? fresh : offers;
  return chosen.length > 0 ? chosen.slice(-count).map(({ text }) => text) : [reply];
}
