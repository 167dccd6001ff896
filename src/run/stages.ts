import { InputError } from '../common/errors.ts';
import type { Archive } from './archive.ts';
import type { Hooks } from './hooks.ts';
import type { PlannedRun } from './job.ts';

/** Runs that go on side by side, by their ids. */
export type Stage = ReadonlyMap<number, PlannedRun>;

/**
 * What a store needs next, judged from its runs alone, so that a resume goes the same way.
 * Most have one stage. Paraphrases come before the runs that use them, and a race has a stage for each round.
 */
export async function nextStage(archive: Archive, hooks: Hooks): Promise<Stage> {
  const [first, ...others] = archive.runs();
  if (!first) throw new InputError(`${archive.store.folder} holds no run.`);
  if (first.plan.job === 'paraphrase' && first.status === 'complete' && others.length === 0)
    archive.add((await import('./study/paraphrase.ts')).sequelOf(first));
  const runs = archive.runs();
  const entrants = runs.filter(({ plan }) => plan.job === 'race');
  if (entrants.length > 0) return (await import('./race/rounds.ts')).nextRound(entrants, archive.store, hooks);
  return new Map(runs.filter(({ status }) => status !== 'complete').map((run) => [run.id, run]));
}
