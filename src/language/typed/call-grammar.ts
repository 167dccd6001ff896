import { leastDepthWith } from './definition.ts';
import type { Primitive, PrimitiveSet } from './tree.ts';

const NUMBER = '"-"? [0-9]{1,9} ("." [0-9]{1,9})? ("e" [+-]? [0-9]{1,2})?';

/** GBNF with a rule for each type, and for each depth where depth is limited. */
export function callGrammar(set: PrimitiveSet, maxDepth = Infinity): string {
  const types = [...set.byType.keys()];
  const rules = new Map<string, string>();

  const fitting = (type: string, depth: number): Primitive[] =>
    set.byType.get(type)!.filter((primitive) => leastDepthWith(primitive, set.leastDepth) <= depth);
  const anyOf = (primitives: readonly Primitive[], depth: number): string =>
    primitives.map((primitive) => alternative(primitive, Math.max(0, depth - 1))).join(' | ');

  function ruleFor(type: string, depth: number): string {
    const rule = `type${types.indexOf(type)}${depth === Infinity ? '' : `-depth${depth}`}`;
    if (rules.has(rule)) return rule;
    rules.set(rule, '');
    rules.set(rule, anyOf(fitting(type, depth), depth));
    return rule;
  }

  function alternative({ name, args, range }: Primitive, argDepth: number): string {
    if (range) return NUMBER;
    if (args.length === 0) return `"${name}"`;
    // Models put a space after a comma; forbidding it would push them off their likeliest tokens.
    return `"${name}(" ${args.map((type) => ruleFor(type, argDepth)).join(' "," " "? ')} ")"`;
  }

  // A lone name that is not a required one, such as NO_OP, is the commonest invalid reply, and easy to rule out.
  const canStandAlone = ({ name, args }: Primitive): boolean =>
    args.length > 0 || set.required.length === 0 || set.required.includes(name);
  const depth = Math.max(maxDepth, set.leastDepth.get(set.root)!);
  const tops = fitting(set.root, depth).filter(canStandAlone);
  const start = tops.length > 0 ? anyOf(tops, depth) : ruleFor(set.root, depth);
  return [`program ::= ${start}`, ...[...rules].map(([rule, body]) => `${rule} ::= ${body}`)].join('\n');
}
