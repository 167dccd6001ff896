import { RamifyError, Stopped } from '../common/errors.ts';
import type { Stored } from '../store/reader.ts';
import { Archive, type StoredRun } from './archive.ts';
import { attempt } from './attempt.ts';
import type { Hooks } from './hooks.ts';
import type { Workplace } from './job.ts';
import { openJob } from './jobs.ts';
import { Diverged, Journal } from './journal.ts';
import { Tally } from './tally.ts';
import { SharedWorkplace } from './workplace.ts';

/** Makes every candidate and score again from the journal, with no model, and checks each against the store. */
export async function replayRuns(folder: string, hooks: Hooks): Promise<Stored> {
  const archive = Archive.open(folder, 'read');
  const workplace = new SharedWorkplace(hooks, true);
  try {
    for (const run of archive.runs())
      await replay(run, archive, workplace, hooks.signal ?? new AbortController().signal);
    return archive.reader.contents();
  } finally {
    archive.store.close();
    await workplace.close();
  }
}

async function replay(run: StoredRun, archive: Archive, workplace: Workplace, signal: AbortSignal): Promise<void> {
  const history = archive.historyOf(run.id);
  const journal = new Journal(archive.store, run.id, history, true);
  const job = await openJob(run, workplace);
  const modelFor = (): never => {
    throw new Error('A replay calls no model.');
  };
  try {
    await attempt(run, history, { job, journal, tally: new Tally(run.plan.length), signal, modelFor });
  } catch (error) {
    if (signal.aborted) throw new Stopped('Interrupted.');
    if (!(error instanceof Stopped || error instanceof Diverged)) throw error;
    if (error instanceof Stopped && run.status !== 'complete') return;
    const cause = error instanceof Diverged ? error.message : 'it asks for more than the journal holds';
    throw new RamifyError(
      `This version of ramify does not reproduce run ${run.id}: ${cause}. The stored run is intact.`,
    );
  }
}
