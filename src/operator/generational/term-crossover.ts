import { termAddition } from '../../language/arithmetic/add-term.ts';
import { depthOf, type TypedLanguage } from '../../language/typed/tree.ts';
import { ok } from '../../lineage/checked.ts';
import { heritable } from '../../lineage/heritable.ts';
import type { Variation } from '../operator.ts';

const SHARE = 0.7;

/** For formulas whose constants are fitted: mostly each parent gains a term from the other, and else `otherwise` crosses them. */
export function termCrossover(language: TypedLanguage, maxDepth: number, otherwise: Variation): Variation {
  const addTerm = termAddition(language);
  return (request, desk) => {
    const { parents, count, random } = request;
    if (!random.chance(SHARE)) return otherwise(request, desk);
    const trees = parents.map((parent) => language.treeOf(heritable(parent)));
    const grown = trees.slice(0, count).map((tree, index) => addTerm(tree, trees[1 - index]!, random));
    if (grown.some((tree) => depthOf(tree) > maxDepth)) return otherwise(request, desk);
    const programs = grown.map(language.fromTree).flatMap((program) => (program.ok ? program.value : []));
    return ok(programs.map((program) => ({ program, operator: 'add-term' })));
  };
}
