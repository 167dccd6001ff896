import { InputError } from '../common/errors.ts';
import type { Job, NumberedRun, OpenJob, Workplace } from './job.ts';

const OPENERS: Readonly<Record<string, () => Promise<OpenJob<never>>>> = {
  chain: async () => (await import('./chain/job.ts')).openChain,
  generational: async () => (await import('./generational/job.ts')).openGenerational,
  islands: async () => (await import('./islands/job.ts')).openIslands,
  paraphrase: async () => (await import('./study/paraphrase.ts')).openParaphrase,
  race: async () => (await import('./race/job.ts')).openEntrant,
};

export async function openJob(run: NumberedRun, workplace: Workplace): Promise<Job> {
  const open = await OPENERS[run.plan.job]?.();
  if (!open) throw new InputError(`A run of "ramify ${run.command}" cannot be resumed or replayed.`);
  return open(run as NumberedRun<never>, workplace);
}
