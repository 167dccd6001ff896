import { MAX_PROGRAM_LENGTH } from '../../common/limits.ts';
import { excerpt } from '../../common/suggest.ts';
import type { Checked, Failure } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';

/** Far beyond any evolved program, and well within the call stack. */
const MAX_NESTING = 500;

export const NAME = /[\p{L}_][\p{L}\p{N}_]*/u;
const NUMBER = /[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?/;
const TOKEN = new RegExp(`(${NAME.source}|${NUMBER.source})|\\S`, 'gu');

/** A name or a number with its arguments, before names and types are checked. */
export interface CallSyntax {
  readonly word: string;
  readonly args: CallSyntax[];
}

/** Reads `F(a, G(b))`, in any layout. */
export function parseCalls(text: string): Checked<CallSyntax> {
  if (text.length > MAX_PROGRAM_LENGTH)
    return fail('syntax', `The program is over the limit of ${MAX_PROGRAM_LENGTH} characters.`);
  const top: CallSyntax = { word: '', args: [] };
  const open = [top];
  let previous = ',';
  for (const { 0: token, 1: word, index } of text.matchAll(TOKEN)) {
    const parent = open.at(-1)!;
    const wantsWord = previous === ',' || previous === '(';
    if (wantsWord && word) parent.args.push({ word, args: [] });
    else if (token === '(' && previous === 'word') open.push(parent.args.at(-1)!);
    else if (token === ')' && previous !== ',' && parent !== top) open.pop();
    else if (token !== ',' || wantsWord || parent === top)
      return unexpected(text, index, token, wantsWord, parent.word);
    if (open.length > MAX_NESTING) return fail('syntax', `The program is nested more than ${MAX_NESTING} deep.`);
    previous = word ? 'word' : token;
  }
  if (open.length > 1) {
    return fail(
      'syntax',
      `The program ends inside ${excerpt(open.at(-1)!.word)}(, with ${open.length - 1} ")" missing.`,
    );
  }
  return top.args[0] ? ok(top.args[0]) : fail('syntax', 'The program is empty.');
}

function unexpected(text: string, index: number, token: string, wantsWord: boolean, inside: string): Failure {
  const before = text.slice(Math.max(0, index - 30), index).trim();
  const place = before ? `after "${before}"` : 'at the start';
  const separator = inside
    ? `"," or ")" inside ${excerpt(inside)}(`
    : 'the end of the program, which is a single expression,';
  return fail('syntax', `Expected ${wantsWord ? 'a name' : separator} ${place} but found "${excerpt(token)}".`);
}
