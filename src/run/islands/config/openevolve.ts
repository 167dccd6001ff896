import { z } from 'zod';
import { validate } from '../../../common/validate.ts';
import { runOptionsShape } from '../../options.ts';
import { type CheckedOptions, tuningShape as ours } from '../options.ts';
import { leftOut, originOf, type PeerConfig, type PeerModel, type Sampling, withoutUndefined } from './peer-config.ts';

const section = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z
    .object(shape)
    .partial()
    .prefault({} as never);
const flag = z.boolean();
const weight = z.number().min(0);

const modelShape = {
  provider: z.string(),
  api_base: z.string(),
  api_key: z.coerce.string(),
  temperature: runOptionsShape.temperature,
  max_tokens: runOptionsShape.maxTokens,
  reasoning_effort: runOptionsShape.reasoningEffort,
  timeout: runOptionsShape.callTimeout,
};
const modelSchema = z.object(modelShape).partial();

const schema = z.object({
  max_iterations: ours.iterations.optional(),
  random_seed: runOptionsShape.seed.unwrap().optional(),
  diff_based_evolution: flag.optional(),
  max_code_length: ours.maxCodeLength.optional(),
  // A patience below 1 stands for another rule, which is named as not honoured.
  early_stopping_patience: ours.patience.optional().catch(undefined),
  convergence_threshold: ours.minGain.default(0.001).catch(0.001),
  early_stopping_metric: z.string().optional(),
  llm: section({
    ...modelShape,
    models: z.array(modelSchema.extend({ name: z.string(), weight: weight.default(1) })),
    primary_model: z.string(),
    primary_model_weight: weight,
    secondary_model: z.string(),
    secondary_model_weight: weight,
  }),
  prompt: section({
    // One word names a template of OpenEvolve's own.
    system_message: ours.description
      .regex(/^(?!\w+$)/)
      .optional()
      .catch(undefined),
    num_top_programs: ours.topPrograms,
    num_diverse_programs: ours.diversePrograms,
    include_artifacts: flag,
    max_artifact_bytes: ours.feedbackLength,
  }),
  database: section({
    population_size: z.int().min(1),
    num_islands: ours.islands,
    exploration_ratio: ours.exploration,
    feature_dimensions: ours.features,
    feature_bins: ours.featureBins,
    migration_interval: ours.migrationInterval,
    migration_rate: ours.migrationRate,
  }),
  evaluator: section({
    timeout: ours.timeout,
    cascade_evaluation: flag,
    cascade_thresholds: z.array(z.number()),
    parallel_evaluations: ours.evalConcurrency,
  }),
});

type Config = z.output<typeof schema>;
export type ModelFlags = Pick<CheckedOptions, 'primaryModel' | 'secondaryModel'>;

const ITS_ISLANDS = 5;

export function openEvolveConfig(content: unknown, flags: ModelFlags, source?: string): PeerConfig {
  const config = validate(schema, content, source);
  const { llm, prompt, database, evaluator } = config;
  const { population_size: population, num_islands: islands } = database;
  return {
    options: {
      iterations: config.max_iterations,
      seed: config.random_seed,
      editFormat:
        config.diff_based_evolution === undefined ? undefined : config.diff_based_evolution ? 'diff' : 'rewrite',
      maxCodeLength: config.max_code_length,
      patience: config.early_stopping_patience,
      minGain: config.early_stopping_patience && config.convergence_threshold,
      patienceMetric: config.early_stopping_metric,
      description: prompt.system_message,
      topPrograms: prompt.num_top_programs,
      diversePrograms: prompt.num_diverse_programs,
      feedbackLength: prompt.include_artifacts === false ? 0 : prompt.max_artifact_bytes,
      islands,
      islandSize: population && Math.min(10_000, Math.ceil(population / (islands ?? ITS_ISLANDS))),
      exploration: database.exploration_ratio,
      features: database.feature_dimensions,
      featureBins: database.feature_bins,
      migrationInterval: database.migration_interval,
      migrationRate: database.migration_rate,
      timeout: evaluator.timeout,
      evalConcurrency: evaluator.parallel_evaluations,
    },
    evaluator: { cascade: evaluator.cascade_evaluation, thresholds: evaluator.cascade_thresholds },
    // OpenEvolve reads this variable only where there is no config.
    models: modelsIn(source ? llm : { api_base: process.env.OPENAI_API_BASE || undefined }, flags),
    sampling: withoutUndefined({ temperature: llm.temperature, maxTokens: llm.max_tokens }),
    ignored: leftOut(content, config),
  };
}

/** As in OpenEvolve, the primary and secondary model join the list, but replace it where a flag names one. */
function modelsIn(llm: Config['llm'], { primaryModel, secondaryModel }: ModelFlags): PeerModel[] {
  const named = [
    { name: primaryModel ?? llm.primary_model, weight: llm.primary_model_weight ?? 1 },
    { name: secondaryModel ?? llm.secondary_model, weight: llm.secondary_model_weight ?? 0.2 },
  ].filter((model): model is { name: string; weight: number } => Boolean(model.name));
  const listed = primaryModel || secondaryModel ? [] : (llm.models ?? []);
  const shared = llm.api_base ?? 'https://api.openai.com/v1';
  const models = [...listed, ...(named as typeof listed)];
  const hosts = new Set(models.map((own) => originOf(own.api_base ?? shared)));
  // The shared key belongs to the shared server or, where none is named, to the only one in use.
  const keyHost = !llm.api_base && hosts.size === 1 ? [...hosts][0] : originOf(shared);
  return models.map((own) => {
    const url = own.api_base ?? shared;
    const key = own.api_key ?? (originOf(url) === keyHost ? llm.api_key : undefined);
    const isCommand = (own.provider ?? llm.provider) === 'claude_code';
    return { name: own.name, weight: own.weight, url, key, isCommand, sampling: samplingOf({ ...llm, ...own }) };
  });
}

function samplingOf(model: z.output<typeof modelSchema>): Sampling {
  const { temperature, max_tokens: maxTokens, reasoning_effort: reasoningEffort, timeout: callTimeout } = model;
  return withoutUndefined({ temperature, maxTokens, reasoningEffort, callTimeout });
}
