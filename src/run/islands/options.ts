import { z } from 'zod';
import { keyed } from '../../common/validate.ts';
import { LONGEST_TIMER_SECONDS } from '../limits.ts';
import { modelChoice, runOptionsShape } from '../options.ts';

const path = z.string().min(1);
const share = z.number().min(0).max(1);
const bins = z.int().min(1).max(1000);

/** What a peer's config can set too. Defaults are filled in later, as they depend on the model and the budget. */
export const tuningShape = {
  description: z.string().trim(),
  iterations: z.int().min(0).max(1_000_000),
  targetScore: z.number(),
  patience: z.int().min(1),
  minGain: z.number().min(0),
  patienceMetric: z.string(),
  islands: z.int().min(1).max(1000),
  islandSize: z.int().min(1).max(10_000),
  features: z.array(z.string()).max(20),
  featureBins: z.union([bins, z.record(z.string(), bins)]),
  migrationInterval: z.int().min(1),
  migrationRate: share,
  exploration: share,
  crossover: share,
  topPrograms: z.int().min(0).max(100),
  diversePrograms: z.int().min(0).max(100),
  editFormat: z.enum(['diff', 'rewrite']),
  feedbackLength: z.int().min(0),
  maxCodeLength: z.int().min(1),
  /** Seconds for an evaluation. */
  timeout: z.number().positive().max(LONGEST_TIMER_SECONDS),
  /** Megabytes for an evaluation. */
  memory: z.number().min(32),
  evalConcurrency: z.int().min(1).max(1000),
  python: path,
};

export const islandsOptionsSchema = keyed({
  ...runOptionsShape,
  ...z.object(tuningShape).partial().shape,
  method: z.literal('islands', 'code is evolved by the method "islands"').optional(),
  operator: z.enum(['explore', 'llm'], 'code is evolved by the operator "explore" or "llm"').optional(),
  brood: z.int().min(1).max(20).optional(),
  /** What a mutation asks of the model. */
  instruction: z.string().trim().min(1).default('Change the current program so that it scores higher.'),
  program: path.optional(),
  /** Files that are evolved together, the main one first. */
  files: z.array(path).min(1).max(100).optional(),
  language: z.string().optional(),
  evaluator: path.optional(),
  /** A shell command that prints a JSON score, in place of an evaluator. */
  score: z.string().optional(),
  /** Where that command runs. */
  folder: path.optional(),
  allowFailingStart: z.boolean().optional(),
  /** Several models, each a name or an object with its settings and a `weight`. */
  models: z.array(modelChoice).min(1).max(100).optional(),
  /** OpenEvolve's or ShinkaEvolve's YAML. The options below are OpenEvolve's flags. */
  config: path.optional(),
  checkpoint: path.optional(),
  output: path.optional(),
  apiBase: z.string().optional(),
  primaryModel: z.string().optional(),
  secondaryModel: z.string().optional(),
  logLevel: z.string().optional(),
});

export type CheckedOptions = z.output<typeof islandsOptionsSchema>;

type Input = z.input<typeof islandsOptionsSchema>;
type Choice = NonNullable<Input['model']>;

export type IslandsOptions = Omit<Input, 'models'> & {
  models?: (string | (Exclude<Choice, string> & { weight?: number }))[];
};
