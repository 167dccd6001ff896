import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { didYouMean } from '../../common/suggest.ts';
import { keyed } from '../../common/validate.ts';
import type { Primitive, PrimitiveSet } from './tree.ts';

export const MAX_DEPTH_LIMIT = 17;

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
  starts: z.record(z.string(), z.coerce.string()).default({}),
});

export type LanguageDefinition = z.input<typeof definitionSchema>;
export type Definition = z.output<typeof definitionSchema>;

/** Resolves a definition's primitives, and refuses one in which some type has no finite program. */
export function primitiveSetOf(definition: Definition): PrimitiveSet {
  const declared = Object.entries(definition.primitives);
  const compoundTypes = new Set(declared.filter(([, { args }]) => args.length > 0).map(([, { type }]) => type));
  const byName = new Map<string, Primitive>();
  const byType = new Map<string, Primitive[]>();
  for (const [name, { type, args, skeleton, about, range }] of declared) {
    const isLeaf = args.every((arg) => !compoundTypes.has(arg));
    const shape = skeleton ?? (args.length > 0 ? name : type.toUpperCase());
    const primitive = { name, type, args, skeleton: shape, about, range, isLeaf };
    byName.set(name, primitive);
    byType.set(type, [...(byType.get(type) ?? []), primitive]);
  }
  const { root, requireOneOf: required } = definition;
  const set = { root, byName, byType, leastDepth: leastDepths([...byName.values()]), required };
  const fault = faultIn(set);
  if (fault) throw new InputError(`Language ${definition.name}: ${fault}`);
  return set;
}

/** The least depth of a tree with this primitive on top. */
export function leastDepthWith(primitive: Primitive, leastDepth: PrimitiveSet['leastDepth']): number {
  return primitive.isLeaf ? 0 : 1 + Math.max(...primitive.args.map((type) => leastDepth.get(type) ?? Infinity));
}

function leastDepths(primitives: readonly Primitive[]): Map<string, number> {
  const depths = new Map<string, number>();
  for (let changed = true; changed; ) {
    changed = false;
    for (const primitive of primitives) {
      const depth = leastDepthWith(primitive, depths);
      if (depth >= (depths.get(primitive.type) ?? Infinity)) continue;
      depths.set(primitive.type, depth);
      changed = true;
    }
  }
  return depths;
}

function faultIn({ root, byName, byType, leastDepth, required }: PrimitiveSet): string | undefined {
  const types = [...byType.keys()];
  if (!byType.has(root)) return `no primitive has the root type ${root}.${didYouMean(root, types)}`;
  for (const { name, args, range } of byName.values()) {
    const unknown = args.find((type) => !byType.has(type));
    if (unknown !== undefined)
      return `${name} takes ${unknown}, which no primitive has as its type.${didYouMean(unknown, types)}`;
    if (range && args.length > 0) return `${name} has a range, so it is a number and takes no arguments.`;
  }
  const endless = types.find((type) => !leastDepth.has(type));
  if (endless) return `a ${endless} can never end. Add a primitive of that type without arguments.`;
  const missing = required.find((name) => !byName.has(name));
  if (missing) return `requireOneOf names ${missing}, which is no primitive.${didYouMean(missing, [...byName.keys()])}`;
  return undefined;
}
