import { z } from 'zod';
import { defined } from '../common/settings.ts';
import { validate } from '../common/validate.ts';
import { planModels } from '../model/plan.ts';
import { type ModelSettings, modelSettingsSchema } from '../model/settings.ts';
import { isEmbedded } from '../model/spec.ts';
import type { JobPlan } from './job.ts';
import { type Limits, limitsShape, refuseLongWork } from './limits.ts';
import { namedModel, sharesServer } from './named-models.ts';

const MAX_REPEATS = 10_000;

type OwnSettings = z.input<typeof modelSettingsSchema>;

/** A model's settings with nothing filled in, so that each command can bring its own defaults. */
const settingsShape = Object.fromEntries(
  Object.entries(modelSettingsSchema.shape).map(([key, schema]) => [
    key,
    schema instanceof z.ZodDefault ? schema.unwrap().optional() : schema,
  ]),
) as unknown as { [Key in keyof OwnSettings]-?: z.ZodOptional<z.ZodType<OwnSettings[Key], OwnSettings[Key]>> };

/** A model by name, or an object with its own settings, which are checked once they are merged. */
export const modelChoice = z.custom<string | OwnSettings>(
  (value) => typeof value === 'string' || (typeof value === 'object' && value !== null && !Array.isArray(value)),
  'expected a model\'s name, such as "openai:gpt-5-mini", or an object with its settings',
);

/** The options of every command that runs a search. */
export const runOptionsShape = {
  ...settingsShape,
  ...limitsShape,
  model: modelChoice.optional(),
  fallbackModel: modelChoice.optional(),
  fallbackPrice: settingsShape.price,
  /** Replacements for prompts, by name: a template's text or a file. */
  prompts: z.record(z.string(), z.string()).optional(),
  seed: z
    .int()
    .min(0)
    .max(2 ** 31)
    .default(1),
  repeats: z.int().min(1).max(MAX_REPEATS).default(1),
  out: z.string().min(1).optional(),
  queue: z.never('name it with --queue, or in the hooks. It is no setting, as settings are stored').optional(),
};

export type RunOptions = z.output<z.ZodObject<typeof runOptionsShape>>;

/** The model and then its fallback, checked and filled in. `defaults` stand where the user sets nothing. */
export async function panelOf(options: RunOptions & Limits, defaults: OwnSettings = {}): Promise<ModelSettings[]> {
  const { model, fallbackModel, fallbackPrice } = options;
  const given = Object.fromEntries(Object.keys(settingsShape).map((key) => [key, options[key as keyof OwnSettings]]));
  const { baseUrl, apiKeyEnv, price, contextTokens, requestsPerMinute, ...common }: OwnSettings = defined(given);
  const choices = (fallbackModel === undefined ? [model] : [model, fallbackModel]).map(namedModel);
  const settings = choices.map((choice, rank) => {
    const endpoint = sharesServer(choice, choices, baseUrl) ? { baseUrl, apiKeyEnv, requestsPerMinute } : {};
    const particular = rank === 0 ? { price, contextTokens } : { price: fallbackPrice };
    const merged = { ...defaults, ...common, ...endpoint, ...particular, ...choice };
    return validate(modelSettingsSchema, merged, rank === 0 ? undefined : 'fallbackModel');
  });
  return (await planModels(settings, options)).models;
}

/** What a run's `settings` say of its models. Only the embedded model can follow a grammar. */
export function modelFacts([main, fallback]: readonly ModelSettings[], hasGrammar: boolean): Record<string, unknown> {
  if (!main) return {};
  const { model, temperature, maxTokens, reasoningEffort, retries } = main;
  const decoding = hasGrammar && isEmbedded(model) ? main.decoding : 'free';
  return { model, fallbackModel: fallback?.model, decoding, temperature, maxTokens, reasoningEffort, retries };
}

/** One run for each repeat, with seeds that count up. */
export function repeated<T extends { readonly plan: JobPlan }>(
  { seed, repeats }: RunOptions,
  run: T,
): (T & { seed: number })[] {
  refuseLongWork(Array(repeats).fill(run.plan));
  return Array.from({ length: repeats }, (_, index) => ({ ...run, seed: seed + index }));
}
