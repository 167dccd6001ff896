import { leastDepthWith } from './definition.ts';
import type { Primitive, PrimitiveSet } from './tree.ts';

const NUMBER = '"-"? [0-9]{1,9} ("." [0-9]{1,9})? ("e" [+-]? [0-9]{1,2})?';

/** GBNF with a rule for each type, and for each depth where depth is limited. */
export function callGrammar(set: PrimitiveSet, maxDepth = Infinity): string {
  const types = [...set.byType.keys()];
  const rules = new Map<string, string>();

  function ruleFor(type: string, depth: number): string {
    const rule = `type${types.indexOf(type)}${depth === Infinity ? '' : `-depth${depth}`}`;
    if (rules.has(rule)) return rule;
    rules.set(rule, '');
    const fitting = set.byType.get(type)!.filter((primitive) => leastDepthWith(primitive, set.leastDepth) <= depth);
    rules.set(rule, fitting.map((primitive) => alternative(primitive, Math.max(0, depth - 1))).join(' | '));
    return rule;
  }

  function alternative({ name, args, range }: Primitive, argDepth: number): string {
    if (range) return NUMBER;
    if (args.length === 0) return `"${name}"`;
    // Models put a space after a comma; forbidding it would push them off their likeliest tokens.
    return `"${name}(" ${args.map((type) => ruleFor(type, argDepth)).join(' "," " "? ')} ")"`;
  }

  const start = ruleFor(set.root, Math.max(maxDepth, set.leastDepth.get(set.root)!));
  return [`program ::= ${start}`, ...[...rules].map(([rule, body]) => `${rule} ::= ${body}`)].join('\n');
}
