import { setMaxListeners } from 'node:events';
import { InputError, messageOf, Stopped } from '../common/errors.ts';
import type { Run } from '../lineage/run.ts';
import { ModelError } from '../model/errors.ts';
import { planModels } from '../model/plan.ts';
import { openModels } from '../model/pool.ts';
import { WHOLE_STORE } from '../store/events.ts';
import { claimFolder, refuseIfTaken } from '../store/folder.ts';
import { Store } from '../store/store.ts';
import { Archive } from './archive.ts';
import { Conductor } from './conductor.ts';
import type { Hooks } from './hooks.ts';
import type { Job, PlannedRun, Prepared } from './job.ts';
import { openJob } from './jobs.ts';
import { type Limits, limitsIn } from './limits.ts';
import { SharedWorkplace } from './workplace.ts';

const DEFAULT_CONCURRENCY = 8;

/** A folder and the runs in its store. */
export interface Stored {
  readonly folder: string;
  readonly runs: readonly Run[];
}

/** Runs what was planned in a new store. Nothing is written until all is checked and the models are loaded. */
export async function startRuns(
  { runs: planned, options }: Prepared,
  hooks: Hooks,
  name: string = planned[0]!.command,
): Promise<Stored> {
  if (options.out !== undefined) refuseIfTaken(options.out);
  return withMeans(new Map(planned.entries()), limitsIn(options), hooks, async (conduct) => {
    const claim = claimFolder(options.out, name);
    const store = new Store(claim.folder, 'create');
    let fault: unknown;
    try {
      for (const [id, run] of planned.entries()) store.append(id, 'header', 0, { id, ...run });
      store.commit();
      const archive = new Archive(store);
      const errors = await conduct(archive);
      const runs = archive.runs();
      const isStillborn = errors.length === runs.length && runs.every(({ calls }) => calls.length === 0);
      fault = isStillborn ? errors.find(isBadInput) : undefined;
      if (fault) throw new InputError(messageOf(fault));
      return { folder: claim.folder, runs };
    } finally {
      store.close();
      if (fault) claim.undo();
    }
  });
}

/** Finishes the runs of a store that are not complete. A limit that is given replaces the stored one. */
export async function resumeRuns(folder: string, given: Limits, hooks: Hooks): Promise<Stored> {
  const archive = Archive.open(folder, 'write');
  try {
    const open = archive.runs().filter(({ status }) => status !== 'complete');
    const changes = Object.entries(given).filter(([, value]) => value !== undefined);
    const limits = { ...archive.reader.limits, ...Object.fromEntries(changes) };
    if (open.length > 0)
      await withMeans(new Map(open.map((run) => [run.id, run])), limits, hooks, (conduct) => conduct(archive));
    return { folder: archive.store.folder, runs: archive.runs() };
  } finally {
    archive.store.close();
  }
}

/** Opens the runs' jobs and models for as long as `work` lasts. `conduct` returns what made runs fail. */
async function withMeans<T>(
  runs: ReadonlyMap<number, PlannedRun>,
  asked: Limits,
  hooks: Hooks,
  work: (conduct: (archive: Archive) => Promise<unknown[]>) => Promise<T>,
): Promise<T> {
  const models = [
    ...new Map(
      [...runs.values()].flatMap(({ plan }) => plan.models.map((model) => [JSON.stringify(model), model] as const)),
    ).values(),
  ];
  const workplace = new SharedWorkplace(hooks);
  const halt = new AbortController();
  setMaxListeners(0, halt.signal);
  const interrupt = (): void => halt.abort(new Stopped('Interrupted.'));
  hooks.signal?.addEventListener('abort', interrupt);
  if (hooks.signal?.aborted) interrupt();
  try {
    const jobs = new Map<number, Job>();
    for (const [id, run] of runs) jobs.set(id, await openJob({ ...run, id }, workplace));
    // A job may supply a key that its config holds.
    const limits = { ...asked, ...(await planModels(models, asked)).caps };
    const pool = await workplace.shared('models', () =>
      openModels(models, {
        concurrency: limits.concurrency ?? DEFAULT_CONCURRENCY,
        signal: halt.signal,
        onNotice: (notice) => hooks.onNotice?.(notice),
        custom: hooks.models,
      }),
    );
    return await work(async (archive) => {
      workplace.storeFolder = archive.store.folder;
      archive.store.append(WHOLE_STORE, 'limits', 0, limits);
      const conductor = new Conductor(archive, pool, limits, halt, hooks);
      await conductor.conduct(jobs);
      return conductor.errors;
    });
  } finally {
    hooks.signal?.removeEventListener('abort', interrupt);
    await workplace.close();
  }
}

function isBadInput(error: unknown): boolean {
  return error instanceof InputError || (error instanceof ModelError && error.fault === 'unknown-model');
}
