import { z } from 'zod';
import { keyed } from '../../common/validate.ts';
import { MAX_DEPTH_LIMIT } from '../../language/typed/definition.ts';
import { OPERATOR_NAMES, type OperatorName } from '../../lineage/notes.ts';
import { runOptionsShape } from '../options.ts';

const lowerCase = z.string().trim().toLowerCase();
const oneOf = <const Name extends string>(names: readonly Name[]): z.ZodType<Name, Name> =>
  lowerCase.pipe(z.enum(names as readonly string[])) as unknown as z.ZodType<Name, Name>;
/** A list, or its items in one text with commas between them. */
const names = z.union([
  z.array(z.coerce.string<string>()),
  z.string().transform((text) => text.split(/\s*,\s*/).filter(Boolean)),
]);
const rate = z.number().min(0).max(1);
const depth = z.int().min(1).max(MAX_DEPTH_LIMIT);
const form = oneOf(['classical', 'llm']).optional();

const METHODS = ['random', 'gp', 'llm-sample', 'llm-variation', 'llm-gp'] as const;
export type Method = (typeof METHODS)[number];

/** What classical GP takes, with or without a store. */
export const breedingShape = {
  population: z.int().min(1).max(100_000).optional(),
  generations: z.int().min(1).max(1_000_000).optional(),
  crossoverRate: rate.optional(),
  mutationRate: rate.optional(),
  tournament: z.int().min(1).max(1000).optional(),
  elites: z.int().min(0).optional(),
  parsimony: rate.optional(),
  initialDepth: depth.optional(),
  maxDepth: depth.optional(),
};

const promptingShape = {
  brood: z.int().min(1).max(20).optional(),
  shots: z.int().min(0).max(100).optional(),
  informed: z.boolean().optional(),
  chaining: z.boolean().optional(),
  summarise: z.boolean().optional(),
  finalTemperature: z.number().min(0).max(2).optional(),
  /** What the user knows of the task, for prompts. */
  /** What a mutation asks of the model, in place of the template's own sentence. */
  instruction: z.string().trim().min(1).optional(),
  description: z.string().optional(),
};

export const regressionShape = {
  data: z.string().min(1).optional(),
  target: z.coerce.string<string>().optional(),
  columns: names.optional(),
  ignore: names.optional(),
  decimal: z.enum(['.', ',']).optional(),
  functions: names.optional(),
  constants: z.union([z.array(z.number()).min(1), z.literal('real')]).optional(),
  fitConstants: z.boolean().optional(),
  simplify: z.boolean().optional(),
  trainingRows: z.int().min(1).optional(),
};

export const forageShape = { maps: z.int().min(1).max(10_000).optional() };

export const generationalOptionsSchema = keyed({
  ...runOptionsShape,
  ...breedingShape,
  ...promptingShape,
  ...regressionShape,
  ...forageShape,
  problem: oneOf(['regression', 'forage']).optional(),
  method: oneOf(METHODS).optional(),
  /** Changes the form that the method gives an operator. */
  operators: keyed(
    Object.fromEntries(OPERATOR_NAMES.map((name) => [name, form])) as Record<OperatorName, typeof form>,
  ).optional(),
  /** The form of mutation, by the name that `chain` gives it. */
  operator: oneOf(['llm', 'explore', 'subtree']).optional(),
  /** `paper`: what is not set is as in Table 4 of "Evolving Code with a Large Language Model". */
  defaults: oneOf(['practical', 'paper']).optional(),
});

export type GenerationalOptions = z.input<typeof generationalOptionsSchema>;
export type CheckedOptions = z.output<typeof generationalOptionsSchema>;
