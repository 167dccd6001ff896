import { productOf, sumOf, type Term, termsOf } from '../../language/arithmetic/terms.ts';
import { node, numberIn, numberNode } from '../../language/arithmetic/vocabulary.ts';
import type { PrimitiveSet, Tree } from '../../language/typed/tree.ts';
import { sizeOf } from '../../language/typed/typed-language.ts';
import { Evaluator } from './evaluator.ts';
import { type Centred, centre, LeastSquares } from './least-squares.ts';
import { type Rows, sampleOf } from './rows.ts';

const SAMPLE_ROWS = 512;
const EXPAND_UP_TO = 16;
const MAX_TERMS = 48;
const MAX_INNER_CONSTANTS = 4;
const MAX_STEPS = 12;

/** Fitted formulas are parents, so their size is capped: at this, and 4 more for each variable. */
const BASE_SIZE = 36;

/** A few waves and exponentials can mimic any smooth curve, so a function weighs more than an operator. */
const FUNCTION_WEIGHT = 6;

/** Rounding may move a constant by half its standard error. */
const ROUNDING_COST = 0.25;

/** Functions that overflow, flatten or turn to noise unless their argument is of the order of 1. */
const SCALE_BOUND = new Set(['exp', 'sin', 'cos', 'tan', 'tanh']);
const USEFUL_SCALE = 40;
const FLAT_BELOW = 0.25;

/** A term without its coefficient, and its values. */
interface Feature extends Centred {
  readonly factors: Term['factors'];
  readonly tree: Tree;
  readonly size: number;
}

/** A number inside a term, which tuning changes in place. */
interface Knob {
  readonly number: { value: number };
  readonly feature: number;
}

interface Setting {
  readonly values: readonly number[];
  readonly features: readonly Feature[];
  readonly error: number;
}

/**
 * Fits the constants of formulas. Each term gets a coefficient by linear least squares, and is dropped unless it
 * earns its size. Numbers inside terms are tuned by Levenberg-Marquardt steps, with the coefficients solved anew at each.
 */
export class ConstantFitter {
  readonly #set: PrimitiveSet;
  readonly #evaluator: Evaluator;
  readonly #target: Centred;
  readonly #rows: number;
  readonly #maxSize: number;
  readonly #buffers: Float64Array[] = [];
  #buffersInUse = 0;

  constructor(set: PrimitiveSet, rows: Rows) {
    const sample = sampleOf(rows, SAMPLE_ROWS);
    this.#set = set;
    this.#evaluator = new Evaluator(sample);
    this.#target = centre(sample.target.slice());
    this.#rows = sample.target.length;
    this.#maxSize = BASE_SIZE + 4 * rows.variables.length;
  }

  /** The tree itself where fitting cannot improve on it, as when a term is not finite. */
  fitted(tree: Tree): Tree {
    this.#buffersInUse = 0;
    const start = this.#rescaled(tree);
    let features = this.#featuresOf(start);
    if (!features) return tree;
    let fit = this.#pruned(features);
    const tuned = this.#tuned(features.filter((_, index) => fit.free.includes(index)));
    const tunedFeatures = tuned && (!this.#isFlattened(tuned) || this.#isFlattened(start)) && this.#featuresOf(tuned);
    if (tunedFeatures) [features, fit] = [tunedFeatures, this.#pruned(tunedFeatures)];
    for (const index of fit.free.toReversed()) fit.fix(index, this.#rounded(fit, index));
    const terms = [...features, { factors: [] }]
      .map(({ factors }, index) => ({ factors, coefficient: fit.coefficient(index) }))
      .filter(({ coefficient }) => coefficient !== 0);
    if (!terms.every(({ coefficient }) => Number.isFinite(coefficient))) return tree;
    const result = sumOf(this.#set, terms);
    return this.#isBetter(tree, result) ? tree : result;
  }

  /** Whether a formula is better as it was written: no worse and shorter, or far more accurate. */
  #isBetter(written: Tree, fitted: Tree): boolean {
    const [before, after] = [this.#evaluator.meanSquaredError(written), this.#evaluator.meanSquaredError(fitted)];
    return before < after / 2 || (before <= after && sizeOf(written) < sizeOf(fitted));
  }

  #values(tree: Tree): Float64Array {
    this.#buffers[this.#buffersInUse] ??= new Float64Array(this.#rows);
    return this.#evaluator.values(tree, this.#buffers[this.#buffersInUse++]);
  }

  /** Brings arguments such as that of `exp(seconds)` into range, by a constant that tuning can then move. */
  #rescaled(tree: Tree): Tree {
    if (tree.args.length === 0) return tree;
    const args = tree.args.map((arg) => this.#rescaled(arg));
    if (SCALE_BOUND.has(tree.primitive.name)) {
      const largest = largestOf(this.#values(args[0]!));
      const scale = Number((2 / largest).toPrecision(1));
      if ((largest > USEFUL_SCALE || largest < 1 / USEFUL_SCALE) && scale > 0 && scale < Infinity)
        args[0] = node(this.#set, '*', numberNode(this.#set, scale), args[0]!);
    }
    return { primitive: tree.primitive, args };
  }

  /** Tuning can flatten a function into a polynomial in disguise: `7200 - 7200 * cos(0.03 * x)` for `3.2 * x^2`. */
  #isFlattened({ primitive, args }: Tree): boolean {
    const isFlat = SCALE_BOUND.has(primitive.name) && largestOf(centre(this.#values(args[0]!)).values) < FLAT_BELOW;
    return isFlat || args.some((arg) => this.#isFlattened(arg));
  }

  /** Smallest first, so that of two terms that say the same the smaller stays. */
  #featuresOf(tree: Tree): Feature[] | undefined {
    const terms = termsOf(this.#set, tree, EXPAND_UP_TO).filter(({ factors }) => factors.length > 0);
    const features = terms.map(({ factors }) => this.#feature(factors));
    if (!features.every(({ mean }) => Number.isFinite(mean))) return undefined;
    return features.sort((a, b) => a.size - b.size).slice(0, MAX_TERMS);
  }

  #feature(factors: Term['factors']): Feature {
    const tree = productOf(this.#set, { coefficient: 1, factors });
    const { values, mean } = centre(this.#values(tree));
    return { factors, tree, size: weightOf(factors), values, mean };
  }

  /** Backward elimination by the Bayesian information criterion, with a higher price for a longer term. */
  #pruned(features: readonly Feature[]): LeastSquares {
    const fit = new LeastSquares(features, this.#target);
    const sizeAt = (index: number): number => (features[index]?.size ?? -1) + 3;
    while (fit.free.length > 0) {
      let [weakest, worth, size] = [fit.free[0]!, Infinity, 0];
      for (const index of fit.free) {
        const own = fit.costOf(index, 0) / (1 + sizeAt(index) / 8);
        if (own < worth) [weakest, worth] = [index, own];
        size += sizeAt(index);
      }
      if (size <= this.#maxSize && worth > Math.log(this.#rows) * this.#variance(fit)) break;
      fit.fix(weakest, 0);
    }
    return fit;
  }

  #variance(fit: LeastSquares): number {
    return fit.isExact ? fit.error : fit.error / Math.max(1, this.#rows - fit.free.length);
  }

  /** The fewest digits that a coefficient can have at no real cost. */
  #rounded(fit: LeastSquares, index: number): number {
    const exact = fit.coefficient(index);
    const budget = ROUNDING_COST * this.#variance(fit);
    for (let digits = 0; digits < 16; digits++) {
      const value = digits === 0 ? Math.sign(Math.round(exact)) : Number(exact.toPrecision(digits));
      if (fit.costOf(index, value) <= budget) return value;
    }
    return exact;
  }

  /** The sum of the features with their inner numbers tuned and rounded, if they have any. */
  #tuned(given: readonly Feature[]): Tree | undefined {
    const knobs: Knob[] = [];
    const copies = given.map(({ factors }, feature) =>
      factors.map((factor) => ({ ...factor, base: withKnobs(factor.base, feature, knobs) })),
    );
    if (knobs.length === 0) return undefined;
    const turned = new Set(knobs.map(({ feature }) => feature));
    const turnTo = (values: readonly number[]): void => {
      for (const [index, { number }] of knobs.entries()) number.value = values[index]!;
    };
    const solveAt = (values: readonly number[]): Setting => {
      turnTo(values);
      const features = given.map((old, index) => (turned.has(index) ? this.#feature(copies[index]!) : old));
      const isUsable = features.every(({ mean }) => Number.isFinite(mean));
      return { values, features, error: isUsable ? new LeastSquares(features, this.#target).error : Infinity };
    };

    // The slopes are further columns of a linear fit, whose coefficients give the step.
    let best = solveAt(knobs.map(({ number }) => number.value));
    const linearised = (damping: number): LeastSquares => {
      turnTo(best.values);
      const slopes = knobs.map((knob) => this.#slope(knob, best.features[knob.feature]!));
      return new LeastSquares([...best.features, ...slopes], this.#target, given.length, damping);
    };
    const stepOf = (fit: LeastSquares, index: number): number =>
      fit.coefficient(given.length + index) / fit.coefficient(knobs[index]!.feature) || 0;

    for (let step = 0, damping = 0; step < MAX_STEPS; step++) {
      const fit = linearised(damping);
      if (fit.error > 0.98 * best.error) break;
      const next = solveAt(best.values.map((value, index) => value + stepOf(fit, index)));
      const gain = next.error / best.error;
      if (gain < 1) [best, damping] = [next, damping / 30];
      else if (step >= 2) break;
      else damping = damping * 30 || 0.003;
      if (gain > 0.9 && gain < 1) break;
    }

    // 0 is tried first, which drops a dead part of a term.
    for (const [index, exact] of best.values.entries()) {
      for (let digits = 0; digits < 16; digits++) {
        const value = digits === 0 ? 0 : Number(exact.toPrecision(digits));
        if (value === exact) break;
        const next = solveAt(best.values.with(index, value));
        if (next.error > best.error * (1 + 1 / this.#rows)) continue;
        best = next;
        break;
      }
    }
    turnTo(best.values);
    return sumOf(
      this.#set,
      copies.map((factors) => ({ coefficient: 1, factors })),
    );
  }

  #slope({ number }: Knob, { tree, values, mean }: Feature): Centred {
    const { value } = number;
    const nudge = 1e-7 * (Math.abs(value) || 1);
    number.value += nudge;
    const slope = this.#values(tree);
    number.value = value;
    for (let row = 0; row < slope.length; row++) slope[row] = (slope[row]! - mean - values[row]!) / nudge;
    const centred = centre(slope);
    return Number.isFinite(centred.mean) ? centred : centre(slope.fill(0));
  }
}

/** A copy whose numbers, whole powers apart, are listed in `knobs`. */
function withKnobs(tree: Tree, feature: number, knobs: Knob[]): Tree {
  const { primitive, args } = tree;
  const value = numberIn(tree);
  if (value === undefined) {
    const isWholePower = primitive.name === '^' && Number.isInteger(numberIn(args[1]!));
    return { primitive, args: args.map((arg, i) => (isWholePower && i === 1 ? arg : withKnobs(arg, feature, knobs))) };
  }
  const number = { primitive, args, value };
  if (knobs.length < MAX_INNER_CONSTANTS) knobs.push({ number, feature });
  return number;
}

/** The size of a term if it were written with powers, and with functions weighted. */
function weightOf(factors: Term['factors']): number {
  const weigh = ({ primitive, args }: Tree): number =>
    args.reduce((sum, arg) => sum + weigh(arg), args.length === 1 || primitive.name === '^' ? FUNCTION_WEIGHT : 1);
  return factors.reduce((sum, { base, power }) => sum + weigh(base) + (Math.abs(power) > 1 ? 3 : 1), -1);
}

function largestOf(values: Float64Array): number {
  let largest = 0;
  for (let row = 0; row < values.length; row++) largest = Math.max(largest, Math.abs(values[row]!));
  return largest;
}
