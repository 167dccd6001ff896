import type { Primitive, PrimitiveSet, Tree } from '../typed/tree.ts';

export const UNARY = ['sqrt', 'exp', 'log', 'sin', 'cos', 'tan', 'tanh', 'abs'] as const;
export type UnaryName = (typeof UNARY)[number];

/** Every arithmetic language has these. */
export const BASIC_OPERATORS = ['+', '-', '*'] as const;

/** What a language may have besides. */
export const FUNCTIONS = ['/', '^', ...UNARY] as const;

/** Other names by which people and models call an operator or a function. */
export const ALIASES: ReadonlyMap<string, string> = new Map([
  ['add', '+'],
  ['sub', '-'],
  ['mul', '*'],
  ['div', '/'],
  ['pow', '^'],
  ['power', '^'],
  ['**', '^'],
  ['ln', 'log'],
  ['fabs', 'abs'],
]);

export const VARIABLE = 'VAR';
export const NUMBER = 'NUM';
export const TYPE = 'number';

/** Holds a written number that the language does not list. */
const LITERAL: Primitive = { name: '#', type: TYPE, args: [], skeleton: NUMBER, isLeaf: true };

export function isUnary(name: string): name is UnaryName {
  return (UNARY as readonly string[]).includes(name);
}

export function isFunctionName(name: string): boolean {
  return isUnary(name) || ALIASES.has(name);
}

export function isVariableName(name: string): boolean {
  return /^\p{L}[\p{L}\d_]*$/u.test(name) && !isFunctionName(name);
}

export function variablesOf(set: PrimitiveSet): string[] {
  return [...set.byName.values()].filter(({ skeleton }) => skeleton === VARIABLE).map(({ name }) => name);
}

export function operatorsOf(set: PrimitiveSet): string[] {
  return [...set.byName.values()].filter(({ isLeaf }) => !isLeaf).map(({ name }) => name);
}

/** The value of a tree that is one number. */
export function numberIn({ primitive, value }: Tree): number | undefined {
  return value ?? (primitive.skeleton === NUMBER ? Number(primitive.name) : undefined);
}

export function numberNode({ byName }: PrimitiveSet, value: number): Tree {
  const listed = byName.get(String(value));
  // Adding 0 turns -0, which prints as 0, into 0.
  return listed
    ? { primitive: listed, args: [] }
    : { primitive: byName.get('#') ?? LITERAL, args: [], value: value + 0 };
}

export function node({ byName }: PrimitiveSet, name: string, ...args: Tree[]): Tree {
  return { primitive: byName.get(name)!, args };
}

/** There is no primitive for a sign: `-x` is `-1 * x`. */
export function negated(set: PrimitiveSet, tree: Tree): Tree {
  const value = numberIn(tree);
  return value === undefined ? node(set, '*', numberNode(set, -1), tree) : numberNode(set, -value);
}

/** A whole power of 1 or more, as a product. */
export function repeated(set: PrimitiveSet, base: Tree, count: number): Tree {
  return count === 1 ? base : node(set, '*', repeated(set, base, count - 1), base);
}
