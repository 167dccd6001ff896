import type { PrimitiveSet } from '../typed/tree.ts';
import { isFunctionName, variablesOf } from './vocabulary.ts';

export interface Token {
  readonly kind: 'number' | 'name' | 'symbol';
  /** In plain spelling: `×` and `\cdot` are `*`, `np.sin` is `sin`, `x_{0}` is `x_0`. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** Its groups: layout, a number, a raised number, a wrapped name and a name. Named groups would double a parse's time. */
const TOKEN = new RegExp(
  [
    String.raw`([^\S\n]+|\\(?:left|right|[bB]igg?[lr]?|displaystyle|q?quad)\b|\\[,;:! ])`,
    String.raw`((?:\d+(?:\.\d+|\.(?=[*/+)]))?|\.\d+)(?:[eE][-+−]?\d+)?)`,
    '(⁻?[⁰¹²³⁴-⁹]+)',
    String.raw`\\(?:mathrm|mathit|text|operatorname)\{([\p{L}\d_\\]{1,200})\}`,
    String.raw`(?:\\|(?:np|numpy|[mM]ath|sympy|sp|torch)\.)?(\p{L}(?:\\?_\{\w+\}|\[\d+\]|\\_|[\p{L}\d_₀-₉])*)`,
    String.raw`\*\*|\\[()[\]]|[^]`,
  ].join('|'),
  'uy',
);

const SYMBOLS = new Map(
  Object.entries({
    '*': ['×', '·', '⋅', '∗', '\\cdot', '\\times'],
    '-': ['−', '–'],
    '/': ['÷', '\\div'],
    '^': ['**'],
    '=': ['≈', '\\approx'],
    '(': ['[', '{'],
    ')': [']', '}'],
    $: ['`', '\\(', '\\)', '\\[', '\\]'],
  }).flatMap(([plain, spellings]) => spellings.map((spelling) => [spelling, plain])),
);

const DECORATION = /\W/;
const plainName = (name: string): string =>
  name.replace(/[\\{}[\]]/g, '').replace(/[₀-₉]/g, (digit) => digit.normalize('NFKC'));

export function tokensOf(source: string): Token[] {
  const tokens: Token[] = [];
  let start = 0;
  const add = (kind: Token['kind'], text: string): number => tokens.push({ kind, text, start, end: TOKEN.lastIndex });
  for (TOKEN.lastIndex = 0; start < source.length; start = TOKEN.lastIndex) {
    const { 0: written, 1: layout, 2: number, 3: raised, 4: wrapped, 5: name = wrapped } = TOKEN.exec(source)!;
    if (layout) continue;
    if (SYMBOLS.has(written)) add('symbol', SYMBOLS.get(written)!);
    else if (written === '√') add('name', 'sqrt');
    else if (number) add('number', number.replace('−', '-'));
    else if (name) add('name', DECORATION.test(name) ? plainName(name) : name);
    else if (raised) {
      add('symbol', '^');
      add('number', raised.normalize('NFKC').replace('−', '-'));
    } else add('symbol', written);
  }
  return tokens;
}

/** The variables that a written name stands for: `X_0` is x0, and `x0x1` is two. Empty where it is none. */
export type NameReader = (written: string) => readonly string[];

export function nameReader(set: PrimitiveSet): NameReader {
  const variables = new Set(variablesOf(set));
  const fold = (name: string): string => name.replaceAll('_', '').toLowerCase();
  const byFolded = new Map<string, string[]>();
  for (const name of variables) byFolded.set(fold(name), byFolded.has(fold(name)) ? [] : [name]);
  const one = (written: string): string[] => (variables.has(written) ? [written] : (byFolded.get(fold(written)) ?? []));
  return (written) => {
    const whole = one(written);
    if (whole.length > 0 || isFunctionName(written.toLowerCase())) return whole;
    const parts = written.split(/(?=\p{L})/u).map(one);
    return parts.every((part) => part.length > 0) ? parts.flat() : [];
  };
}
