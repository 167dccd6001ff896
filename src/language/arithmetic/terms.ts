import { labelOf, type PrimitiveSet, type Tree } from '../typed/tree.ts';
import { printInfix } from './print.ts';
import { isUnary, negated, node, numberIn, numberNode, repeated } from './vocabulary.ts';

interface Factor {
  readonly key: string;
  readonly base: Tree;
  /** Whole, and never 0. */
  readonly power: number;
}

/** A number times factors, which are sorted by key. */
export interface Term {
  readonly coefficient: number;
  readonly factors: readonly Factor[];
}

const MAX_POWER = 12;

/**
 * A formula as a sum of unlike terms, equal to it wherever all its parts are finite.
 * Products of sums are multiplied out while they give at most `expandUpTo` terms.
 */
export function termsOf(set: PrimitiveSet, root: Tree, expandUpTo = 0): Term[] {
  const opaque = (base: Tree): Term[] => [
    {
      coefficient: 1,
      factors: [{ key: base.args.length > 0 ? `~${printInfix(base)}` : labelOf(base), base, power: 1 }],
    },
  ];
  const single = (terms: Term[]): Term => (terms.length === 1 ? terms : opaque(sumOf(set, terms)))[0]!;

  function multiply(left: Term[], right: Term[]): Term[] {
    const scales = constantIn(left) !== undefined || constantIn(right) !== undefined;
    if (!scales && left.length * right.length > expandUpTo) return [times(single(left), single(right))];
    return left.reduce(
      (sum: Term[], a) =>
        add(
          sum,
          right.map((b) => times(a, b)),
        ),
      [],
    );
  }

  function raise(base: Term[], power: number): Term[] {
    if (power === 0) return constant(1);
    if (power === 1) return base;
    if (power > 1 && base.length > 1 && base.length ** 2 <= expandUpTo) return multiply(raise(base, power - 1), base);
    const { coefficient, factors } = single(base);
    return [{ coefficient: coefficient ** power, factors: factors.map((f) => ({ ...f, power: f.power * power })) }];
  }

  function combine(name: string, left: Term[], right: Term[]): Term[] | undefined {
    if (name === '+') return add(left, right);
    if (name === '-') return add(left, multiply(constant(-1), right));
    if (name === '*') return multiply(left, right);
    if (name === '/') return right.length > 0 ? multiply(left, raise(right, -1)) : undefined;
    const [a, b] = [constantIn(left), constantIn(right)];
    if (isUnary(name)) return a === undefined ? undefined : constant(Math[name](a));
    if (b === undefined) return a === 1 ? left : undefined;
    if (a !== undefined) return constant(a ** b);
    return Number.isInteger(b) && Math.abs(b) <= MAX_POWER ? raise(left, b) : undefined;
  }

  function visit(tree: Tree): Term[] {
    const value = numberIn(tree);
    if (value !== undefined) return constant(value);
    if (tree.args.length === 0) return opaque(tree);
    const args = tree.args.map(visit);
    const terms = combine(tree.primitive.name, args[0]!, args[1] ?? []);
    if (terms?.every(({ coefficient }) => Number.isFinite(coefficient))) return terms;
    return opaque({ primitive: tree.primitive, args: args.map((arg) => sumOf(set, arg)) });
  }

  return visit(root);
}

/** Writes terms as a formula, a positive one first and the constant last where that saves a sign. */
export function sumOf(set: PrimitiveSet, terms: readonly Term[]): Tree {
  const ordered = terms.toSorted((a, b) => degreeOf(b) - degreeOf(a) || compare(keyOf(a), keyOf(b)));
  const positive = ordered[0]?.coefficient === -1 ? ordered.findIndex(({ coefficient }) => coefficient > 0) : 0;
  const [first] = ordered.splice(Math.max(0, positive), 1);
  let sum = first ? productOf(set, first) : numberNode(set, 0);
  for (const { coefficient, factors } of ordered)
    sum = node(set, coefficient < 0 ? '-' : '+', sum, productOf(set, { coefficient: Math.abs(coefficient), factors }));
  return sum;
}

export function productOf(set: PrimitiveSet, { coefficient: exact, factors }: Term): Tree {
  // The last digits of a folded constant are noise: 0.1 + 0.2 is written 0.3.
  const coefficient = Number.isInteger(exact) ? exact : Number(exact.toPrecision(15));
  const hasPowers = set.byName.has('^');
  const raised = (base: Tree, power: number): Tree =>
    hasPowers && power !== 1 ? node(set, '^', base, numberNode(set, power)) : repeated(set, base, power);
  let product = Math.abs(coefficient) === 1 ? undefined : numberNode(set, coefficient);
  for (const { base, power } of factors) {
    if (power < 0) continue;
    const operands: Tree[] = hasPowers ? [raised(base, power)] : Array(power).fill(base);
    for (const operand of operands)
      product = product ? node(set, '*', product, operand) : coefficient < 0 ? negated(set, operand) : operand;
  }
  product ??= numberNode(set, coefficient);
  for (const { base, power } of factors) {
    if (power > 0) continue;
    product = set.byName.has('/')
      ? node(set, '/', product, raised(base, -power))
      : node(set, '*', product, raised(base, power));
  }
  return product;
}

function constant(coefficient: number): Term[] {
  return coefficient === 0 ? [] : [{ coefficient, factors: [] }];
}

function constantIn(terms: readonly Term[]): number | undefined {
  if (terms.length === 0) return 0;
  return terms.length === 1 && terms[0]!.factors.length === 0 ? terms[0]!.coefficient : undefined;
}

function add(left: readonly Term[], right: readonly Term[]): Term[] {
  const sum = [...left];
  for (const term of right) {
    const like = sum.findIndex((other) => areLike(term, other));
    if (like < 0) sum.push(term);
    else sum[like] = { coefficient: sum[like]!.coefficient + term.coefficient, factors: term.factors };
  }
  return sum.filter(({ coefficient }) => coefficient !== 0);
}

function areLike({ factors: a }: Term, { factors: b }: Term): boolean {
  return (
    a.length === b.length && a.every(({ key, power }, index) => b[index]!.power === power && b[index]!.key === key)
  );
}

function times(left: Term, right: Term): Term {
  const factors = [...left.factors];
  for (const factor of right.factors) {
    const after = factors.findIndex(({ key }) => key >= factor.key);
    const other = factors[after];
    if (other?.key !== factor.key) factors.splice(other ? after : factors.length, 0, factor);
    else if (other.power + factor.power === 0) factors.splice(after, 1);
    else factors[after] = { ...factor, power: other.power + factor.power };
  }
  return { coefficient: left.coefficient * right.coefficient, factors };
}

function degreeOf({ factors }: Term): number {
  return factors.reduce((degree, { power }) => degree + Math.abs(power), 0);
}

/** Equal for like terms. */
export function keyOf({ factors }: Term): string {
  return factors.map(({ key, power }) => `${key}:${power}`).join(';');
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
