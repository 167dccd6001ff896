import { z } from 'zod';
import { validate } from '../../../common/validate.ts';
import { runOptionsShape } from '../../options.ts';
import { tuningShape as ours } from '../options.ts';
import { leftOut, type PeerConfig, type PeerModel, withoutUndefined } from './peer-config.ts';

const evo = z
  .object({
    task_sys_msg: ours.description,
    num_generations: z.int().min(1),
    patch_types: z.array(z.string()),
    patch_type_probs: z.array(z.number().min(0)),
    llm_models: z.array(z.string()),
    llm_kwargs: z.object({
      // It draws one of a list for each call. The largest cuts off no reply that it would have allowed.
      max_tokens: z
        .preprocess(
          (given) => (Array.isArray(given) ? Math.max(...given) : given),
          runOptionsShape.maxTokens.optional(),
        )
        .optional(),
    }),
    max_api_costs: z.number().min(0),
  })
  .partial();
const db = z
  .object({
    num_islands: ours.islands,
    archive_size: ours.islandSize,
    num_top_k_inspirations: ours.topPrograms,
    num_archive_inspirations: ours.diversePrograms,
    migration_interval: ours.migrationInterval,
    migration_rate: ours.migrationRate,
  })
  .partial();
const job = z
  .object({
    extra_cmd_args: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
    time: z.string().regex(/^\d+:\d+:\d+$/, 'expected HH:MM:SS'),
  })
  .partial();
const schema = z
  .object({
    evo,
    db,
    job,
    evo_config: evo,
    db_config: db,
    job_config: job,
    max_evaluation_jobs: ours.evalConcurrency,
    max_proposal_jobs: runOptionsShape.concurrency,
  })
  .partial();

const ITS_PATCHES = { patch_types: ['diff', 'full', 'cross'], patch_type_probs: [0.6, 0.3, 0.1] };

export function isShinkaConfig(content: object): boolean {
  return Object.keys(schema.shape).some((key) => key in content);
}

export function shinkaConfig(content: unknown, source: string): PeerConfig {
  const config = validate(schema, content, source);
  const evo = { ...config.evo, ...config.evo_config };
  const db = { ...config.db, ...config.db_config };
  const job = { ...config.job, ...config.job_config };
  const patches = (evo.patch_types || evo.patch_type_probs) && { ...ITS_PATCHES, ...evo };
  const chanceOf = (type: string): number | undefined =>
    patches && (patches.patch_type_probs[patches.patch_types.indexOf(type)] ?? 0);
  const [diff = 0, full = 0] = [chanceOf('diff'), chanceOf('full')];
  const sampling = withoutUndefined({ maxTokens: evo.llm_kwargs?.max_tokens });
  return {
    options: {
      description: evo.task_sys_msg,
      // Its first generation is the start.
      iterations: evo.num_generations && evo.num_generations - 1,
      crossover: chanceOf('cross'),
      editFormat: diff > 0 === full > 0 ? undefined : diff > 0 ? 'diff' : 'rewrite',
      maxCost: evo.max_api_costs,
      islands: db.num_islands,
      islandSize: db.archive_size,
      topPrograms: db.num_top_k_inspirations,
      diversePrograms: db.num_archive_inspirations,
      migrationInterval: db.migration_interval,
      migrationRate: db.migration_rate,
      timeout: job.time?.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0),
      evalConcurrency: config.max_evaluation_jobs,
      concurrency: config.max_proposal_jobs,
    },
    evaluator: { args: job.extra_cmd_args },
    models: (evo.llm_models ?? []).map((name) => ({ ...located(name), weight: 1, sampling })),
    sampling,
    ignored: [...leftOut(content, config), ...(diff > 0 && full > 0 ? ['the shares of diff and full patches'] : [])],
  };
}

/** ShinkaEvolve tells a model's server by its name. */
function located(name: string): Pick<PeerModel, 'name' | 'url' | 'key'> {
  const at = (url: string, variable?: string): Pick<PeerModel, 'url' | 'key'> => ({
    url,
    key: variable && `\${${variable}}`,
  });
  const [, local, address = ''] = /^local\/(.+?)@(https?:.+)$/.exec(name) ?? [];
  const url = URL.parse(address);
  if (local && url) {
    const variable =
      url.searchParams.get('api_key_env') || (process.env.LOCAL_OPENAI_API_KEY && 'LOCAL_OPENAI_API_KEY');
    url.searchParams.delete('api_key_env');
    return { name: local, ...at(url.href, variable) };
  }
  // Its list of models has OpenRouter's without the prefix too, as in `qwen/qwen3-coder`.
  if (/^(?!local\/|headless\/)[\w-]+\//.test(name))
    return { name: name.replace(/^openrouter\//, ''), ...at('https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY') };
  return name.startsWith('deepseek') ? { name, ...at('https://api.deepseek.com', 'DEEPSEEK_API_KEY') } : { name };
}
