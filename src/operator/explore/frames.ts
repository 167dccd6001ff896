import type { Random } from '../../common/random.ts';
import { productOf, termsOf } from '../../language/arithmetic/terms.ts';
import { node } from '../../language/arithmetic/vocabulary.ts';
import { replaceAt, type Site } from '../../language/typed/sites.ts';
import { depthOf, type Primitive, type Tree, type TypedLanguage } from '../../language/typed/tree.ts';

/** A typed program with one hole. */
export interface Frame {
  readonly move: 'initialise' | 'replace' | 'wrap' | 'extend' | 'scale';
  readonly type: string;
  /** The depth that is left for the hole's tree. */
  readonly room: number;
  /** What stood in the hole. */
  readonly old?: Tree;
  around(part: Tree): Tree;
}

/** Draws a frame from a parent's sites, which are none where there is no parent. */
export type DrawFrame = (sites: readonly Site[], random: Random) => Frame;

export const HOLE: Tree = { primitive: { name: '???', type: '', args: [], skeleton: '', isLeaf: true }, args: [] };

/** The hole takes the place of a subtree. The root is spared, as to replace it is to start again. */
export function replacements({ primitives }: TypedLanguage, maxDepth: number): DrawFrame {
  return (sites, random) => {
    if (sites.length === 0)
      return { move: 'initialise', type: primitives.root, room: maxDepth, around: (part) => part };
    const site = random.pick(sites.length > 1 ? sites.slice(1) : sites);
    const { tree: old, depth } = site;
    const room = Math.max(0, maxDepth - depth);
    return { move: 'replace', type: old.primitive.type, room, old, around: (part) => replaceAt(site, part) };
  };
}

/** Replacements, and two moves that lose nothing of a formula: one more term, and an operator around a part. */
export function formulaFrames(language: TypedLanguage, maxDepth: number): DrawFrame {
  const { byName, root: type } = language.primitives;
  const replacement = replacements(language, maxDepth);
  const operators = [...byName.values()].filter(({ args }) => args.length === 2);
  return (sites, random) => {
    const move = random.pick(['replace', 'wrap', 'extend'] as const);
    const site = move === 'extend' ? sites[0] : random.pick(sites);
    if (move === 'replace' || !site || site.depth + depthOf(site.tree) >= maxDepth) return replacement(sites, random);
    const primitive: Primitive = move === 'extend' ? byName.get('+')! : random.pick(operators);
    const room = maxDepth - site.depth - 1;
    return { move, type, room, around: (part) => replaceAt(site, { primitive, args: [site.tree, part] }) };
  };
}

/**
 * For formulas whose constants are fitted, mostly one more term: a new one, or a known one times the part.
 * The fit drops it again unless it helps, so it risks nothing.
 */
export function termFrames(language: TypedLanguage, maxDepth: number): DrawFrame {
  const { primitives: set } = language;
  const anyFrame = formulaFrames(language, maxDepth);
  return (sites, random) => {
    const move = random.pick(['extend', 'scale', 'other'] as const);
    const parent = sites[0]?.tree;
    if (move === 'other' || !parent || depthOf(parent) + 2 > maxDepth) return anyFrame(sites, random);
    const factors = (move === 'scale' && random.pick(termsOf(set, parent))?.factors) || [];
    const known = factors.length > 0 && productOf(set, { coefficient: 1, factors });
    const around = (part: Tree): Tree => node(set, '+', parent, known ? node(set, '*', known, part) : part);
    return { move: known ? 'scale' : 'extend', type: set.root, room: maxDepth - 2, around };
  };
}
