import type { PrimitiveSet, Tree } from '../typed/tree.ts';
import { sizeOf } from '../typed/typed-language.ts';
import { sumOf, termsOf } from './terms.ts';

const MAX_EXPANDED_TERMS = 64;

/**
 * Folds constants, drops identities, collects like terms, and multiplies out where that is shorter. The result is in
 * the same language and never larger. Up to rounding, it has the same value wherever all parts of the tree are finite.
 */
export function simplified(set: PrimitiveSet, tree: Tree): Tree {
  if (tree.args.length === 0) return tree;
  const byParts = { primitive: tree.primitive, args: tree.args.map((arg) => simplified(set, arg)) };
  const forms = [0, MAX_EXPANDED_TERMS].map((limit) => sumOf(set, termsOf(set, byParts, limit)));
  return [...forms, byParts].reduce((best, form) => (sizeOf(form) < sizeOf(best) ? form : best));
}
