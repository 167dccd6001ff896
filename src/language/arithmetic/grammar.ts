import type { PrimitiveSet } from '../typed/tree.ts';
import { isUnary, operatorsOf, variablesOf } from './vocabulary.ts';

/** How many operands may follow the first, at each level of brackets. With no bound a small model may never finish. */
const MORE_OPERANDS = [15, 5, 3, 3];

/**
 * GBNF for a flat run of operands and operators. Precedence is left to the parser, so one character decides each
 * choice. `maxDepth` bounds the nesting of brackets; a long run can make a tree that is deeper.
 */
export function formulaGrammar(set: PrimitiveSet, maxDepth = Infinity): string {
  const quoted = (names: readonly string[]): string => names.map((name) => `"${name}"`).join(' | ');
  const operators = operatorsOf(set);
  const openings = ['', ...operators.filter(isUnary)].map((name) => `${name}(`);
  const levels = MORE_OPERANDS.slice(0, Math.max(1, maxDepth));
  // Models write squares as powers, and the parser writes them out where the language has none.
  const power = set.byName.has('^') ? '' : ' ("^" [2-4])?';
  return [
    'program ::= formula0',
    ...levels.flatMap((more, level) => [
      `formula${level} ::= "-"? operand${level} (operator operand${level}){0,${maxDepth > 0 ? more : 0}}`,
      `operand${level} ::= (leaf${level + 1 < levels.length ? ` | opening formula${level + 1} ")"` : ''})${power}`,
    ]),
    `operator ::= " "? (${quoted(operators.filter((name) => !isUnary(name)))}) " "?`,
    `opening ::= ${quoted(openings)}`,
    `leaf ::= ${quoted(variablesOf(set))} | [0-9]{1,6} ("." [0-9]{1,6})?`,
  ].join('\n');
}
