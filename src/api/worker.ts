import { validate } from '../common/validate.ts';
import { type WorkerOptions, workerOptionsSchema } from '../run/queue/worker/options.ts';
import type { WorkerHooks } from '../run/queue/worker/serve.ts';

export type { WorkerOptions };

/**
 * Scores candidates and answers model calls for the runs on a queue, until `hooks.signal` ends it.
 *
 * @example
 * const { jobs } = await worker({ queue: 'redis://head:6379', maxIdle: 600 });
 */
export async function worker(options: WorkerOptions, hooks: WorkerHooks = {}): Promise<{ jobs: number }> {
  const settings = validate(workerOptionsSchema, options);
  const { serve } = await import('../run/queue/worker/serve.ts');
  return { jobs: await serve(settings, hooks) };
}
