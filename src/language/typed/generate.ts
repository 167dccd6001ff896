import type { Random } from '../../common/random.ts';
import { leastDepthWith, leastSizeWith, MAX_RANDOM_SIZE } from './definition.ts';
import { FixedTree, type Primitive, type PrimitiveSet, type Tree } from './tree.ts';

/** Calibrated so that subtree chains match the means in "Mutation Without Variation", which gives no generator. */
export const LEAF_CHANCE = 0.46;

/**
 * Makes a random tree of a type. A `leafChance` of 0 fills every branch to `maxDepth`, as far as `maxSize` tokens go.
 * Limits below the type's simplest tree give that tree.
 */
export type TreeGenerator = (
  type: string,
  maxDepth: number,
  random: Random,
  leafChance?: number,
  maxSize?: number,
  topLeafChance?: number,
) => Tree;

/** A primitive with all that generation asks about it, worked out once. */
interface Choice {
  readonly primitive: Primitive;
  readonly depth: number;
  readonly size: number;
  readonly args: readonly Menu[];
}

/** The choices for one type. */
interface Menu {
  readonly size: number;
  readonly leaves: Choice[];
  readonly branches: Choice[];
  readonly branchesByDepth: Choice[][];
  readonly simplest: Choice[];
}

export function treeGenerator(set: PrimitiveSet): TreeGenerator {
  const menus = new Map<string, Menu>();
  for (const [type, size] of set.leastSize)
    menus.set(type, { size, leaves: [], branches: [], branchesByDepth: [], simplest: [] });
  for (const primitive of set.byName.values()) {
    const menu = menus.get(primitive.type)!;
    const depth = leastDepthWith(primitive, set.leastDepth);
    const size = leastSizeWith(primitive, set.leastSize);
    const choice = { primitive, depth, size, args: primitive.args.map((type) => menus.get(type)!) };
    (primitive.isLeaf ? menu.leaves : menu.branches).push(choice);
    if (depth === set.leastDepth.get(primitive.type) && size === menu.size) menu.simplest.push(choice);
  }
  return (type, maxDepth, random, leafChance = LEAF_CHANCE, maxSize = MAX_RANDOM_SIZE, topLeafChance = leafChance) =>
    grow(menus.get(type)!, maxDepth, maxSize, random, topLeafChance, leafChance);
}

function grow(
  menu: Menu,
  depth: number,
  room: number,
  random: Random,
  chanceHere: number,
  chanceBelow: number,
): FixedTree {
  const choice = choose(menu, Math.max(0, depth), room, random, chanceHere);
  const { primitive } = choice;
  // The arguments share the spare room evenly, so that a tight limit does not make trees lopsided.
  const share = Math.floor(Math.max(0, room - choice.size) / (choice.args.length || 1));
  const args = choice.args.map((arg) => grow(arg, depth - 1, arg.size + share, random, chanceBelow, chanceBelow));
  return new FixedTree(primitive, args, primitive.range && drawNumber(primitive.range, random));
}

function choose(menu: Menu, depth: number, room: number, random: Random, leafChance: number): Choice {
  menu.branchesByDepth[depth] ??= menu.branches.filter((branch) => branch.depth <= depth);
  const branches = menu.branchesByDepth[depth];
  const stops = branches.length === 0 || (menu.leaves.length > 0 && random.chance(leafChance));
  const choice: Choice | undefined = random.pick(stops ? menu.leaves : branches);
  return choice && choice.size <= room ? choice : random.pick(menu.simplest);
}

/** Rounded to about a thousandth of the range, which keeps programs short enough to read and to prompt with. */
function drawNumber([low, high]: readonly [number, number], random: Random): number {
  const share = random.float();
  const decimals = Math.min(100, Math.max(0, 3 - Math.ceil(Math.log10(high - low))));
  const rounded = Number((low * (1 - share) + high * share).toFixed(decimals));
  // Adding zero turns -0 into 0, which is how it prints.
  return Math.min(high, Math.max(low, rounded)) + 0;
}
