import type { Span } from '../typed/tree.ts';
import { type NameReader, type Token, tokensOf } from './tokens.ts';
import { isFunctionName } from './vocabulary.ts';

const OPERATOR = /^[-+*/^]$/;

/** The stretches of prose that hold a variable and do something with it, or that follow an equals sign. */
export function formulaSpans(source: string, readName: NameReader): Span[] {
  const tokens = tokensOf(source);
  const isVariable = ({ kind, text }: Token): boolean => kind === 'name' && readName(text).length > 0;

  function belongs(index: number, depth: number): boolean {
    const [before, token, after] = [tokens[index - 1], tokens[index]!, tokens[index + 1]];
    const closesEmphasis = token.text === '^' && before?.end === token.start && after?.start !== token.end;
    if (closesEmphasis && source[token.start] === '*') return false;
    if (token.kind === 'symbol') return /^[-+*/^()|]$/.test(token.text) || (token.text === ',' && depth > 0);
    if (token.kind === 'number' || isVariable(token) || isFunctionName(token.text)) return true;
    if (after?.text === '(' && after.start === token.end) return true;
    if (before?.kind === 'number' && before.end === token.start) return true;
    // An unknown operand stays in, so that `x0 + z` fails and is not read as `x0`. A word by a dash or a star is prose.
    const binds = token.text.length < 3 || /[\d_]/.test(token.text) ? OPERATOR : /^[+/]$/;
    const multiplies = before?.text === '*' && source[before.start - 1] === ' ' && source[before.end] === ' ';
    return multiplies || binds.test(before?.text ?? '') || binds.test(after?.text ?? '');
  }

  /** Cuts off bullets, emphasis and the brackets of the sentence around. */
  function trimmed(first: number, last: number, depth: number): Token[] {
    if (tokens[first]?.kind === 'number' && tokens[first + 1]?.text === ')') [first, depth] = [first + 2, depth + 1];
    const isBullet = tokens[first]?.text === '-' && source[tokens[first]!.end] === ' ';
    if (isBullet && tokens[first - 1]?.text !== '=') first++;
    while (first <= last && /^[*^)|]$/.test(tokens[first]!.text) && !opensBars(first)) first++;
    while (first <= last && /^[-*^(,]$/.test(tokens[last]!.text)) if (tokens[last--]!.text === '(') depth--;
    for (; depth < 0 && first <= last && tokens[last]!.text === ')'; depth++) last--;
    return tokens.slice(first, last + 1);
  }

  const opensBars = (index: number): boolean => tokens[index]!.text === '|' && source[tokens[index]!.end] !== ' ';

  const spans: Span[] = [];
  for (let first = 0, index = 0; first < tokens.length; first = ++index) {
    let depth = 0;
    for (; index < tokens.length && belongs(index, depth); index++)
      depth += Number(tokens[index]!.text === '(') - Number(tokens[index]!.text === ')');
    const run = trimmed(first, index - 1, depth);
    const computes = run.some(({ kind, text }) => kind === 'number' || OPERATOR.test(text) || isFunctionName(text));
    const isCall = run[0]?.kind === 'name' && run[1]?.text === '(' && tokens[index]?.text !== '=';
    if (run.some(isVariable) && (computes || isCall || tokens[first - 1]?.text === '='))
      spans.push({ start: run[0]!.start, end: run.at(-1)!.end });
  }
  return spans;
}
