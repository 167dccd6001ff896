import type { Random } from '../../common/random.ts';
import { leastDepthWith } from './definition.ts';
import type { Primitive, PrimitiveSet, Tree } from './tree.ts';

/** Calibrated so that subtree chains match the means in "Mutation Without Variation", which gives no generator. */
export const LEAF_CHANCE = 0.46;

/** Makes a random tree of a type. A `leafChance` of 0 fills every branch to `maxDepth`. */
export type TreeGenerator = (type: string, maxDepth: number, random: Random, leafChance?: number) => Tree;

export function treeGenerator(set: PrimitiveSet): TreeGenerator {
  const choices = new Map(
    [...set.byType].map(([type, primitives]) => [
      type,
      { leaves: primitives.filter(({ isLeaf }) => isLeaf), branchesByDepth: [] as Primitive[][] },
    ]),
  );

  function choose(type: string, depth: number, random: Random, leafChance: number): Primitive {
    const { leaves, branchesByDepth } = choices.get(type)!;
    branchesByDepth[depth] ??= set.byType
      .get(type)!
      .filter((primitive) => !primitive.isLeaf && leastDepthWith(primitive, set.leastDepth) <= depth);
    const branches = branchesByDepth[depth];
    const stops = branches.length === 0 || (leaves.length > 0 && random.chance(leafChance));
    return random.pick(stops ? leaves : branches);
  }

  return function generate(type, maxDepth, random, leafChance = LEAF_CHANCE): Tree {
    const depth = Math.max(maxDepth, set.leastDepth.get(type)!);
    const primitive = choose(type, depth, random, leafChance);
    const args = primitive.args.map((arg) => generate(arg, depth - 1, random, leafChance));
    return primitive.range ? { primitive, args, value: drawNumber(primitive.range, random) } : { primitive, args };
  };
}

/** Three significant digits keep programs short enough to read and to prompt with. */
function drawNumber([low, high]: readonly [number, number], random: Random): number {
  return Number((low + random.float() * (high - low)).toPrecision(3));
}
