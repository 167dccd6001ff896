import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Candidate, Program } from '../../lineage/candidate.ts';
import { Evaluator } from './evaluator.ts';
import type { Rows, Split } from './rows.ts';

/** Errors below this share of the target's variance differ only by how their constants were rounded. */
const NEGLIGIBLE = 1e-12;

/** Each is null where it is not finite: the formula fails on a row or, for R², the target is constant. */
export interface Errors {
  readonly mse: number | null;
  readonly r2: number | null;
}

export interface FrontPoint {
  readonly candidate: Candidate;
  /** The fitted and simplified program, where there is one. */
  readonly program: Program;
  readonly mse: number;
}

export function predict(language: TypedLanguage, program: Program, rows: Rows): Float64Array {
  return new Evaluator(rows).values(language.treeOf(program));
}

export function errorsOn(language: TypedLanguage, program: Program, rows: Rows): Errors {
  const { target } = rows;
  const mse = new Evaluator(rows).meanSquaredError(language.treeOf(program));
  const finite = (value: number): number | null => (Number.isFinite(value) ? value : null);
  return {
    mse: finite(mse),
    r2: target.some((value) => value !== target[0]) ? finite(1 - mse / varianceOf(target)) : null,
  };
}

export function splitErrors(language: TypedLanguage, program: Program, split: Split): Record<keyof Split, Errors> {
  const on = (rows: Rows): Errors => errorsOn(language, program, rows);
  return { train: on(split.train), test: on(split.test), heldOut: on(split.heldOut) };
}

/** The formulas that no other beats in both training error and size, smallest first. Of equals, the first counts. */
export function errorSizeFront(candidates: Iterable<Candidate>): FrontPoint[] {
  const bestBySize = new Map<number, FrontPoint>();
  for (const candidate of candidates) {
    if (!candidate.evaluation?.ok) continue;
    const { score, refined: program = candidate.program } = candidate.evaluation;
    if (-score < (bestBySize.get(program.size)?.mse ?? Infinity))
      bestBySize.set(program.size, { candidate, program, mse: 0 - score });
  }
  const front: FrontPoint[] = [];
  for (const [, point] of [...bestBySize].sort(([a], [b]) => a - b))
    if (point.mse < (front.at(-1)?.mse ?? Infinity)) front.push(point);
  return front;
}

/**
 * The point of a front with the best Bayesian information criterion, counting two nodes as one parameter.
 * On noisy rows the lowest error belongs to a formula that fits some of the noise; this is the one to use.
 */
export function bestForItsSize(front: readonly FrontPoint[], { target }: Rows): FrontPoint | undefined {
  const negligible = NEGLIGIBLE * varianceOf(target) || Number.MIN_VALUE;
  const priceOfNode = Math.log(target.length) / (2 * target.length);
  const lossOf = ({ mse, program }: FrontPoint): number => Math.log(negligible + mse) + priceOfNode * program.size;
  return front.toSorted((a, b) => lossOf(a) - lossOf(b))[0];
}

function varianceOf(values: Float64Array): number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
}
