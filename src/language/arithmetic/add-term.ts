import type { Random } from '../../common/random.ts';
import { treeGenerator } from '../typed/generate.ts';
import { replaceAt, sitesOf } from '../typed/sites.ts';
import type { Tree, TypedLanguage } from '../typed/tree.ts';
import { productOf, termsOf } from './terms.ts';
import { node, TYPE, variablesOf } from './vocabulary.ts';

const NEW_PART_DEPTH = 2;
const NEW_PART_LEAF_CHANCE = 0.3;

/**
 * Gives a formula one more term, made from a term of a donor. Where constants are fitted this loses nothing, as a term
 * that does not help is dropped again, whereas replacing a subtree mostly breaks a term that did.
 */
export function termAddition({ primitives: set }: TypedLanguage): (parent: Tree, donor: Tree, random: Random) => Tree {
  const generate = treeGenerator(set);
  const variables = variablesOf(set).map((name) => node(set, name));

  function newTerm(donor: Tree, random: Random): Tree {
    const factors = random.pick([...termsOf(set, donor), { factors: [] }]).factors;
    const term = productOf(set, { coefficient: 1, factors });
    const part = (): Tree => generate(TYPE, NEW_PART_DEPTH, random, NEW_PART_LEAF_CHANCE);
    const timesVariable = (tree: Tree): Tree => node(set, '*', tree, random.pick(variables));
    return random.pick([
      () => term,
      () => timesVariable(term),
      () => timesVariable(timesVariable(term)),
      () => node(set, '*', term, part()),
      () => replaceAt(random.pick(sitesOf(term)), part()),
    ])();
  }

  return (parent, donor, random) => node(set, '+', parent, newTerm(donor, random));
}
