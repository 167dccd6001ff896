import { InputError } from '../../common/errors.ts';
import { simplified } from '../../language/arithmetic/simplify.ts';
import { variablesOf } from '../../language/arithmetic/vocabulary.ts';
import { FixedTree, type Tree, type TypedLanguage } from '../../language/typed/tree.ts';
import type { Evaluation, Program } from '../../lineage/candidate.ts';
import { fail } from '../../lineage/checked.ts';
import type { Problem } from '../problem.ts';
import { Evaluator } from './evaluator.ts';
import { ConstantFitter } from './fit.ts';
import type { Rows } from './rows.ts';

export interface RegressionOptions {
  /** Gives each term a fitted coefficient, tunes other numbers, and drops terms that add nothing. */
  readonly fitConstants?: boolean;
  readonly simplify?: boolean;
}

export interface RegressionProblem extends Problem {
  evaluate(program: Program): Evaluation;
}

const NON_FINITE = fail(
  'non-finite',
  'The formula is not finite on some rows: it overflows, divides by 0, or takes a root or logarithm out of range.',
);

/** Scores a formula by minus its mean squared error. It is given the training rows alone, so it cannot see others. */
export function regressionProblem(
  language: TypedLanguage,
  rows: Rows,
  { fitConstants = false, simplify = false }: RegressionOptions = {},
): RegressionProblem {
  const set = language.primitives;
  if (language.spec.family !== 'arithmetic') throw new InputError('A regression needs the arithmetic language.');
  const missing = variablesOf(set).find((name) => !rows.variables.includes(name));
  if (missing) throw new InputError(`The rows have no column for the variable ${missing}.`);
  const evaluator = new Evaluator(rows);
  const fitter = fitConstants ? new ConstantFitter(set, rows) : undefined;
  return {
    evaluate(program) {
      const written = language.treeOf(program);
      let tree: Tree = fitter?.fitted(written) ?? written;
      // A fitted formula is already a sum of unlike terms.
      if (simplify && tree === written) tree = simplified(set, tree);
      tree = FixedTree.of(tree);
      const error = evaluator.meanSquaredError(tree);
      if (!Number.isFinite(error)) return NON_FINITE;
      const refined = tree === written ? undefined : language.fromTree(tree);
      const score = 0 - error;
      return refined?.ok && refined.value.text !== program.text
        ? { ok: true, score, refined: refined.value }
        : { ok: true, score };
    },
  };
}
