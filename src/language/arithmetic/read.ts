import { excerpt } from '../../common/suggest.ts';
import type { Checked, FailureKind } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import type { PrimitiveSet, Tree } from '../typed/tree.ts';
import { sizeOf } from '../typed/typed-language.ts';
import { printInfix } from './print.ts';
import { type NameReader, type Token, tokensOf } from './tokens.ts';
import {
  ALIASES,
  isFunctionName,
  negated,
  node,
  numberIn,
  numberNode,
  operatorsOf,
  repeated,
  variablesOf,
} from './vocabulary.ts';

const MAX_CHARACTERS = 200_000;
const MAX_NESTING = 200;
const SURELY_PRINTABLE_NESTING = MAX_NESTING / 5;
const MAX_SIZE = 2000;
const MAX_WRITTEN_OUT_POWER = 12;
const TOO_LARGE = `The formula is too large: the limit is ${MAX_SIZE} numbers, variables and operators.`;

const NAMED_NUMBERS = new Map(Object.entries({ pi: Math.PI, π: Math.PI, e: Math.E }));

/** Unwinds the parser. It is no Error, as a stack trace would cost more than the parse. */
class Refusal {
  readonly failure: Checked<Tree>;

  constructor(kind: FailureKind, reason: string) {
    this.failure = fail(kind, reason);
  }
}

/** Reads a formula as people and models write it. */
export function readFormula(text: string, set: PrimitiveSet, readName: NameReader): Checked<Tree> {
  if (text.length > MAX_CHARACTERS) return fail('constraint', TOO_LARGE);
  const tokens = withoutWrapping(tokensOf(text));
  if (tokens.length === 0) return fail('empty', 'The formula is empty.');
  try {
    const parser = new Parser(tokens, set, readName);
    const tree = parser.formula();
    // Printing adds brackets, as to `--x`, and what is stored must read back.
    if (parser.deepest > SURELY_PRINTABLE_NESTING) new Parser(tokensOf(printInfix(tree)), set, readName).formula();
    return ok(tree);
  } catch (error) {
    if (error instanceof Refusal) return error.failure;
    throw error;
  }
}

/** Drops `$`, a leading `y =` or `f(x) =`, and a closing full stop. */
function withoutWrapping(all: readonly Token[]): Token[] {
  const tokens = all.filter(({ text }) => text !== '$' && text !== '\n');
  const equals = tokens.findIndex(({ text }) => text === '=');
  const isHead = (token: Token): boolean => token.kind === 'name' || '(),:'.includes(token.text);
  const start = equals > 0 && tokens.slice(0, equals).every(isHead) ? equals + 1 : 0;
  return tokens.slice(start, /^[.;]$/.test(tokens.at(-1)?.text ?? '') ? -1 : undefined);
}

class Parser {
  readonly #tokens: readonly Token[];
  readonly #set: PrimitiveSet;
  readonly #readName: NameReader;
  deepest = 0;
  #position = 0;
  #nesting = 0;
  #operators = 0;

  constructor(tokens: readonly Token[], set: PrimitiveSet, readName: NameReader) {
    this.#tokens = tokens;
    this.#set = set;
    this.#readName = readName;
  }

  formula(): Tree {
    const tree = this.#sum();
    if (this.#next) throw this.#unexpected('an operator');
    return this.#bounded(tree);
  }

  get #next(): Token | undefined {
    return this.#tokens[this.#position];
  }

  #take(...symbols: string[]): string | undefined {
    return symbols.includes(this.#next?.text ?? '') ? this.#tokens[this.#position++]!.text : undefined;
  }

  #expect(symbol: string): void {
    if (!this.#take(symbol)) throw this.#unexpected(`"${symbol}"`);
  }

  #sum(): Tree {
    let tree = this.#product();
    for (let sign = this.#take('+', '-'); sign; sign = this.#take('+', '-'))
      tree = this.#apply(sign, tree, this.#product());
    return tree;
  }

  #product(): Tree {
    let tree = this.#signed();
    for (;;) {
      const isImplied = this.#next?.kind === 'name' || this.#next?.text === '(';
      const operator = isImplied ? '*' : this.#take('*', '/');
      if (!operator) return tree;
      tree = this.#apply(operator, tree, this.#signed());
    }
  }

  /** All recursion passes through here. */
  #signed(): Tree {
    if (++this.#nesting > MAX_NESTING)
      throw new Refusal('constraint', `The formula is nested more than ${MAX_NESTING} deep.`);
    this.deepest = Math.max(this.deepest, this.#nesting);
    const sign = this.#take('+', '-');
    const tree = sign ? this.#signed() : this.#operand();
    this.#nesting--;
    return sign === '-' ? negated(this.#set, tree) : tree;
  }

  #operand(): Tree {
    if (this.#take('(')) return this.#raised(this.#closedBy(')'));
    if (this.#take('|')) return this.#raised(this.#apply('abs', this.#closedBy('|')));
    const token = this.#next;
    if (!token || token.kind === 'symbol') throw this.#unexpected('a number, a variable or "("');
    this.#position++;
    if (token.kind === 'name') return this.#named(token.text);
    if (!Number.isFinite(Number(token.text))) throw new Refusal('syntax', `${excerpt(token.text)} is too large.`);
    return this.#raised(numberNode(this.#set, Number(token.text)));
  }

  #named(written: string): Tree {
    const variables = this.#readName(written).map((name) => node(this.#set, name));
    // In `xy^2` the power belongs to y alone.
    if (variables.length > 0)
      return [...variables.slice(0, -1), this.#raised(variables.at(-1)!)].reduce((a, b) => this.#apply('*', a, b));
    const name = written.toLowerCase();
    if (isFunctionName(name)) return this.#call(ALIASES.get(name) ?? name);
    if (/^[dt]?frac$/.test(name)) return this.#raised(this.#apply('/', this.#bracketed(), this.#bracketed()));
    if (name === 'e' && this.#set.byName.has('exp') && this.#take('^')) return this.#apply('exp', this.#signed());
    if (NAMED_NUMBERS.has(name)) return this.#raised(numberNode(this.#set, NAMED_NUMBERS.get(name)!));
    throw this.#unknown(written);
  }

  #call(name: string): Tree {
    const primitive = this.#set.byName.get(name);
    if (!primitive && name !== '^') throw this.#unknown(name);
    if (primitive?.args.length !== 1) {
      this.#expect('(');
      return this.#raised(this.#apply(name, this.#closedBy(','), this.#closedBy(')')));
    }
    if (this.#next?.text !== '^')
      return this.#next?.text === '(' ? this.#raised(this.#apply(name, this.#bracketed())) : this.#bare(name);
    // `sin^2(x)`. A negative power would mean the inverse function.
    this.#position++;
    const exponent = this.#signed();
    if (!((numberIn(exponent) ?? 0) > 0)) throw this.#unknown(`${name}^`);
    return this.#apply('^', this.#apply(name, this.#bracketed()), exponent);
  }

  /** `sin x` and `sin 2x`. */
  #bare(name: string): Tree {
    const argument = this.#signed();
    const goesOn = numberIn(argument) !== undefined && this.#next?.kind === 'name';
    return this.#apply(name, goesOn ? this.#apply('*', argument, this.#signed()) : argument);
  }

  #bracketed(): Tree {
    this.#expect('(');
    return this.#closedBy(')');
  }

  #closedBy(symbol: string): Tree {
    const tree = this.#sum();
    this.#expect(symbol);
    return tree;
  }

  #raised(base: Tree): Tree {
    return this.#take('^') ? this.#apply('^', base, this.#signed()) : base;
  }

  #apply(name: string, ...args: Tree[]): Tree {
    if (++this.#operators > MAX_SIZE) throw new Refusal('constraint', TOO_LARGE);
    if (this.#set.byName.has(name)) return node(this.#set, name, ...args);
    if (name !== '^') throw this.#unknown(name);
    const [above, below] = args[1]!.primitive.name === '/' ? args[1]!.args : [args[1]!, numberNode(this.#set, 1)];
    const count = (numberIn(above!) ?? Number.NaN) / (numberIn(below!) ?? Number.NaN);
    const folded = (numberIn(args[0]!) ?? Number.NaN) ** count;
    if (Number.isFinite(folded)) return numberNode(this.#set, folded);
    return this.#bounded(this.#writtenOut(args[0]!, count));
  }

  /** A power in a language that has none: `x^2` is `x * x`, `x^-1` is `1 / x`, and `x^1.5` is `x * sqrt(x)`. */
  #writtenOut(base: Tree, power: number): Tree {
    const [divides, hasRoots] = [this.#set.byName.has('/'), this.#set.byName.has('sqrt')];
    const size = divides ? Math.abs(power) : power;
    if (!(size > 0 && size <= MAX_WRITTEN_OUT_POWER && Number.isInteger(hasRoots ? 2 * size : size)))
      throw new Refusal(
        'unknown-name',
        `A power must be a whole number${hasRoots ? ' or a half' : ''} from ${divides ? -MAX_WRITTEN_OUT_POWER : 1} to ${MAX_WRITTEN_OUT_POWER}.`,
      );
    const product = [
      ...(size >= 1 ? [repeated(this.#set, base, Math.floor(size))] : []),
      ...(size % 1 > 0 ? [node(this.#set, 'sqrt', base)] : []),
    ].reduce((a, b) => node(this.#set, '*', a, b));
    return power < 0 ? node(this.#set, '/', numberNode(this.#set, 1), product) : product;
  }

  #bounded(tree: Tree): Tree {
    if (sizeOf(tree) > MAX_SIZE) throw new Refusal('constraint', TOO_LARGE);
    return tree;
  }

  #unknown(name: string): Refusal {
    const allowed = `${operatorsOf(this.#set).join(' ')}, numbers and the variables ${variablesOf(this.#set).join(', ')}`;
    return new Refusal('unknown-name', `"${excerpt(name)}" is not allowed. Use only ${allowed}.`);
  }

  #unexpected(wanted: string): Refusal {
    const token = this.#next;
    const found = token ? `"${excerpt(token.text)}" at character ${token.start + 1}` : 'the end of the formula';
    return new Refusal('syntax', `Expected ${wanted} but found ${found}.`);
  }
}
