import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { refuseOver } from '../../common/limits.ts';
import { didYouMean } from '../../common/suggest.ts';
import { keyed } from '../../common/validate.ts';
import type { Primitive, PrimitiveSet } from './tree.ts';

export const MAX_DEPTH_LIMIT = 17;
/** In tokens. Depth alone would let a language with many arguments grow trees without end. */
export const MAX_RANDOM_SIZE = 1000;

const MAX_PRIMITIVES = 2000;

const primitiveSchema = keyed({
  type: z.string().min(1),
  args: z.array(z.string()).max(16).default([]),
  skeleton: z.string().min(1).optional(),
  about: z.string().optional(),
  range: z.tuple([z.number(), z.number()]).optional(),
});

/** A typed language as data: the form of a user's YAML file and of the built-in gridworld. */
export const definitionSchema = keyed({
  name: z.string().min(1).default('custom'),
  about: z.string().optional(),
  root: z.string().min(1),
  maxDepth: z.int().min(0).max(MAX_DEPTH_LIMIT).default(4),
  primitives: z.record(z.string(), primitiveSchema),
  requireOneOf: z.array(z.string()).default([]),
  starts: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()], 'expected a program').pipe(z.coerce.string()))
    .default({}),
});

export type LanguageDefinition = z.input<typeof definitionSchema>;
export type Definition = z.output<typeof definitionSchema>;

/** Resolves a definition's primitives, and refuses one in which some type has no finite program. */
export function primitiveSetOf(definition: Definition): PrimitiveSet {
  const declared = Object.entries(definition.primitives);
  refuseOver(MAX_PRIMITIVES, declared.length, `Language ${definition.name}`, 'primitives');
  const compoundTypes = new Set(declared.filter(([, { args }]) => args.length > 0).map(([, { type }]) => type));
  const byName = new Map<string, Primitive>();
  const byType = new Map<string, Primitive[]>();
  for (const [name, { type, args, skeleton, about, range }] of declared) {
    const isLeaf = args.every((arg) => !compoundTypes.has(arg));
    const shape = skeleton ?? (args.length > 0 ? name : type.toUpperCase());
    const primitive = { name, type, args, skeleton: shape, about, range, isLeaf };
    byName.set(name, primitive);
    if (!byType.has(type)) byType.set(type, []);
    byType.get(type)!.push(primitive);
  }
  const { root, requireOneOf: required } = definition;
  const set = { root, byName, byType, ...smallestTrees([...byName.values()]), required };
  const fault = faultIn(set, definition.maxDepth);
  if (fault) throw new InputError(`Language ${definition.name}: ${fault}`);
  return set;
}

/** The least depth of a tree with this primitive on top. */
export function leastDepthWith(primitive: Primitive, leastDepth: PrimitiveSet['leastDepth']): number {
  return primitive.isLeaf ? 0 : 1 + Math.max(...primitive.args.map((type) => leastDepth.get(type) ?? Infinity));
}

/** The fewest tokens in a tree with this primitive on top of the shallowest arguments. */
export function leastSizeWith(primitive: Primitive, leastSize: PrimitiveSet['leastSize']): number {
  return primitive.args.reduce((size, type) => size + (primitive.isLeaf ? 1 : (leastSize.get(type) ?? Infinity)), 1);
}

function smallestTrees(primitives: readonly Primitive[]): Pick<PrimitiveSet, 'leastDepth' | 'leastSize'> {
  const leastDepth = new Map<string, number>();
  const leastSize = new Map<string, number>();
  for (let depth = 0; ; depth++) {
    const reached = primitives.filter((one) => !leastDepth.has(one.type) && leastDepthWith(one, leastDepth) === depth);
    if (reached.length === 0) return { leastDepth, leastSize };
    for (const primitive of reached) {
      const { type } = primitive;
      leastDepth.set(type, depth);
      leastSize.set(type, Math.min(leastSize.get(type) ?? Infinity, leastSizeWith(primitive, leastSize)));
    }
  }
}

function faultIn(
  { root, byName, byType, leastDepth, leastSize, required }: PrimitiveSet,
  maxDepth: number,
): string | undefined {
  const types = [...byType.keys()];
  if (!byType.has(root)) return `no primitive has the root type ${root}.${didYouMean(root, types)}`;
  for (const { name, args, range } of byName.values()) {
    const unknown = args.find((type) => !byType.has(type));
    if (unknown !== undefined)
      return `${name} takes ${unknown}, which no primitive has as its type.${didYouMean(unknown, types)}`;
    if (range && args.length > 0) return `${name} has a range, so it is a number and takes no arguments.`;
    if (range && range[0] > range[1]) return `the range of ${name} must give its lower end first.`;
  }
  for (const [type, primitives] of byType) {
    const [first, second] = primitives.filter(({ range }) => range);
    if (second) return `${first!.name} and ${second.name} are both numbers of type ${type}. Keep one.`;
  }
  const endless = types.find((type) => !leastDepth.has(type));
  if (endless) return `a ${endless} can never end. Add a primitive of that type without arguments.`;
  const huge = types.find((type) => leastSize.get(type)! > MAX_RANDOM_SIZE);
  if (huge) return `the simplest ${huge} is over the limit of ${MAX_RANDOM_SIZE} tokens.`;
  if (leastDepth.get(root)! > maxDepth)
    return `the shallowest program has depth ${leastDepth.get(root)}, but maxDepth is ${maxDepth}.`;
  const missing = required.find((name) => !byName.has(name));
  if (missing) return `requireOneOf names ${missing}, which is no primitive.${didYouMean(missing, [...byName.keys()])}`;
  return undefined;
}
