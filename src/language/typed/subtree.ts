import { InputError } from '../../common/errors.ts';
import type { Random } from '../../common/random.ts';
import type { Checked, Program } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import { MAX_RANDOM_SIZE } from './definition.ts';
import { LEAF_CHANCE, treeGenerator } from './generate.ts';
import { randomSite, replaceAt, type Site } from './sites.ts';
import type { FixedTree, Tree, TypedLanguage } from './tree.ts';

const MAX_DRAWS = 10_000;
const MAX_CROSSINGS = 50;

/** Draws trees until one holds a primitive that the language requires. */
function drawProgram(language: TypedLanguage, draw: () => Tree): Program {
  for (let count = 0; count < MAX_DRAWS; count++) {
    const program = language.fromTree(draw());
    if (program.ok) return program.value;
  }
  throw new InputError(`No random ${language.spec.name} program holds a primitive of requireOneOf. Raise maxDepth.`);
}

/** Random programs of depth limits from 2 up, half of them full and half grown. None is a bare leaf by choice. */
export function rampedHalfAndHalf(language: TypedLanguage, maxDepth = language.maxDepth): (random: Random) => Program {
  const generate = treeGenerator(language.primitives);
  const shallowest = Math.min(2, maxDepth);
  return (random) =>
    drawProgram(language, () => {
      const depth = shallowest + random.below(maxDepth - shallowest + 1);
      const leafChance = random.chance(0.5) ? 0 : LEAF_CHANCE;
      return generate(language.primitives.root, depth, random, leafChance, MAX_RANDOM_SIZE, 0);
    });
}

/** Replaces a uniformly chosen node by a random subtree, within the depth limit. */
export function subtreeMutation(
  language: TypedLanguage,
  maxDepth = language.maxDepth,
): (parent: Program, random: Random) => Program {
  const generate = treeGenerator(language.primitives);
  return (parent, random) => {
    const tree = language.treeOf(parent);
    return drawProgram(language, () => {
      const site = randomSite(tree, random);
      const { type } = site.tree.primitive;
      return replaceAt(site, generate(type, maxDepth - site.depth, random, LEAF_CHANCE, roomAt(site, parent)));
    });
  };
}

/**
 * Swaps two uniformly chosen subtrees of one type, within the depth limit. Each child keeps the rest of the parent
 * in its position, and differs from both parents. Where no such swap turns up, the crossing fails.
 */
export function subtreeCrossover(
  language: TypedLanguage,
  maxDepth = language.maxDepth,
): (first: Program, second: Program, random: Random) => Checked<readonly [Program, Program]> {
  const fits = (graft: FixedTree, site: Site, host: Program): boolean =>
    site.depth + graft.depth <= maxDepth && graft.size <= roomAt(site, host);

  return (first, second, random) => {
    const firstTree = language.treeOf(first);
    const secondTree = language.treeOf(second);
    const isNew = ({ canonical }: Program): boolean => canonical !== first.canonical && canonical !== second.canonical;
    for (let count = 0; count < MAX_CROSSINGS; count++) {
      const here = randomSite(firstTree, random);
      const there = randomSite(secondTree, random);
      if (here.tree.primitive.type !== there.tree.primitive.type || here.tree === there.tree) continue;
      if (!fits(there.tree, here, first) || !fits(here.tree, there, second)) continue;
      const one = language.fromTree(replaceAt(here, there.tree));
      if (!one.ok || !isNew(one.value)) continue;
      const other = language.fromTree(replaceAt(there, here.tree));
      if (other.ok && isNew(other.value)) return ok([one.value, other.value]);
    }
    return fail('constraint', 'No swap of subtrees gave two new programs within the limits.');
  };
}

/** How many tokens may stand at a site. A program that is already over the limit may keep its size. */
function roomAt(site: Site, program: Program): number {
  return Math.max(0, MAX_RANDOM_SIZE - program.size) + site.tree.size;
}
