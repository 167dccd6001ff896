import { z } from 'zod';
import { keyed, validate } from '../../common/validate.ts';
import { type Definition, MAX_DEPTH_LIMIT } from '../typed/definition.ts';
import type { Notation, PrimitiveSet, TypedLanguage } from '../typed/tree.ts';
import { typedLanguage } from '../typed/typed-language.ts';
import { formulaGrammar } from './grammar.ts';
import { printInfix } from './print.ts';
import { readFormula } from './read.ts';
import { formulaSpans } from './spans.ts';
import { nameReader } from './tokens.ts';
import {
  ALIASES,
  BASIC_OPERATORS,
  FUNCTIONS,
  isUnary,
  isVariableName,
  NUMBER,
  operatorsOf,
  TYPE,
  VARIABLE,
  variablesOf,
} from './vocabulary.ts';

export interface ArithmeticOptions {
  /** `x0` and `x1` unless given. */
  readonly variables?: readonly string[];
  /** What formulas may use besides `+ - *`: any of `/ ^ sqrt exp log sin cos tan tanh abs`. */
  readonly functions?: readonly string[];
  /** The numbers in random formulas: a list, 0 and 1 unless given, or `real` for random ones. A written one may be any. */
  readonly constants?: readonly number[] | 'real';
  readonly maxDepth?: number;
}

const RANDOM_RANGE: [number, number] = [-3, 3];
const OPERATORS = [...BASIC_OPERATORS, ...FUNCTIONS];

const optionsSchema = keyed({
  variables: z
    .array(z.string().refine(isVariableName, 'use a letter, then letters, digits or _, and no name of a function'))
    .min(1)
    .refine((names) => new Set(names).size === names.length, 'a name is listed twice')
    .default(['x0', 'x1']),
  functions: z
    .array(
      z
        .string()
        .trim()
        .toLowerCase()
        .transform((name) => ALIASES.get(name) ?? name)
        .pipe(z.enum(OPERATORS)),
    )
    .default([]),
  constants: z.union([z.array(z.number()), z.literal('real')]).default([0, 1]),
  maxDepth: z.int().min(0).max(MAX_DEPTH_LIMIT).default(5),
});

/** Infix formulas. The defaults are those of "Evolving Code with a Large Language Model". */
export function arithmeticLanguage(given: ArithmeticOptions = {}): TypedLanguage {
  const options = validate(optionsSchema, given, 'Language arithmetic');
  const { variables, functions, constants, maxDepth } = options;
  const primitives: Definition['primitives'] = {};
  for (const name of [...BASIC_OPERATORS, ...functions])
    primitives[name] = { type: TYPE, args: isUnary(name) ? [TYPE] : [TYPE, TYPE] };
  for (const name of variables) primitives[name] = { type: TYPE, args: [], skeleton: VARIABLE };
  if (constants === 'real') primitives['#'] = { type: TYPE, args: [], skeleton: NUMBER, range: RANDOM_RANGE };
  else for (const value of constants) primitives[value] = { type: TYPE, args: [], skeleton: NUMBER };

  const [a, b = a] = variables;
  const starts = {
    small: `${a} + ${b}`,
    medium: `${a} * (${b} + 1) - ${b} * ${b}`,
    large: `(${a} * ${a} - ${b}) * (${b} + 1) + (${a} - ${b} * (${a} + 1)) * (${b} * ${b} + ${a})`,
  };
  const definition = { name: 'arithmetic', root: TYPE, maxDepth, primitives, requireOneOf: [], starts };
  return typedLanguage({ family: 'arithmetic', name: 'arithmetic', options }, definition, infixNotation);
}

function infixNotation(set: PrimitiveSet): Notation {
  const readName = nameReader(set);
  const operators = operatorsOf(set);
  const functions = operators.filter(isUnary);
  return {
    description: [
      'A program is one formula in ordinary infix notation, with round brackets where they are needed.',
      `Variables: ${variablesOf(set).join(', ')}`,
      `Operators: ${operators.filter((name) => !isUnary(name)).join(' ')}`,
      ...(functions.length > 0 ? [`Functions: ${functions.join(', ')}`] : []),
      'Numbers may be used too, and nothing else.',
    ].join('\n'),
    read: (text) => readFormula(text, set, readName),
    print: printInfix,
    spans: (text) => formulaSpans(text, readName),
    grammar: (maxDepth) => formulaGrammar(set, maxDepth),
  };
}
