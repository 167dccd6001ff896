import { setMaxListeners } from 'node:events';
import { InputError, messageOf, Stopped } from '../common/errors.ts';
import { defined } from '../common/settings.ts';
import { ModelError } from '../model/errors.ts';
import { planModels } from '../model/plan.ts';
import { openModels } from '../model/pool.ts';
import type { ModelSettings } from '../model/settings.ts';
import { WHOLE_STORE } from '../store/events.ts';
import { claimFolder, refuseIfTaken } from '../store/folder.ts';
import type { Stored } from '../store/reader.ts';
import { Store } from '../store/store.ts';
import { Archive } from './archive.ts';
import { Conductor } from './conductor.ts';
import { type Lengths, lengthened } from './extension.ts';
import type { Hooks } from './hooks.ts';
import { idleOptions } from './idle-options.ts';
import type { Job, PlannedRun, Prepared } from './job.ts';
import { openJob } from './jobs.ts';
import { type Limits, limitsIn } from './limits.ts';
import { nextStage, type Stage } from './stages.ts';
import type { ParaphrasePlan } from './study/paraphrase.ts';
import { SharedWorkplace } from './workplace.ts';

/** Runs what was planned in a new store. Nothing is written until all is checked and the models are loaded. */
export async function startRuns(
  { runs: planned, options }: Prepared,
  hooks: Hooks,
  name: string = planned[0]!.command,
): Promise<Stored> {
  if (options.out !== undefined) refuseIfTaken(options.out);
  const models = planned.flatMap(modelsOf);
  // An evolution names by itself what its method leaves unused.
  const idle = models.length > 0 || name === 'chain' ? await idleOptions(options, models) : [];
  for (const text of idle) hooks.onNotice?.({ type: 'message', text });
  const first = new Map(planned.entries());
  return withMeans(first, planned, limitsIn(options), hooks, async (conduct) => {
    const claim = claimFolder(options.out, name);
    let store: Store | undefined;
    let isKept = false;
    try {
      store = new Store(claim.folder, 'create');
      const archive = new Archive(store);
      archive.add(planned);
      isKept = true;
      const errors = await conduct(archive, await nextStage(archive, hooks));
      const stored = archive.contents();
      const { runs } = stored;
      const isStillborn = errors.length === runs.length && runs.every(({ calls }) => calls.length === 0);
      const fault = isStillborn ? errors.find(isBadInput) : undefined;
      isKept = !fault;
      if (fault) throw new InputError(messageOf(fault));
      return stored;
    } finally {
      store?.close();
      if (!isKept) claim.undo();
    }
  });
}

/** Finishes the runs of a store that are not complete, or are to be longer. A limit that is given replaces the stored one. */
export async function resumeRuns(folder: string, given: Limits & Lengths, hooks: Hooks): Promise<Stored> {
  const archive = Archive.open(folder, 'write');
  try {
    const longer = lengthened(archive.runs(), given);
    const stage: Stage = new Map([
      ...(await nextStage(archive, hooks)),
      ...longer.map((run) => [run.id, run] as const),
    ]);
    const open = archive.runs().filter(({ id, plan }) => stage.has(id) || plan.job === 'race');
    const { isQueued, ...stored } = archive.reader.limits;
    const limits = { ...stored, ...defined(limitsIn(given)) };
    if (isQueued && hooks.queue === undefined && stage.size > 0)
      hooks.onNotice?.({ type: 'message', text: 'This run had a queue. Without --queue it goes on on this machine.' });
    if (stage.size > 0)
      await withMeans(stage, open, limits, hooks, (conduct) => {
        for (const run of longer) archive.extend(run);
        return conduct(archive, stage);
      });
    return archive.contents();
  } finally {
    archive.store.close();
  }
}

/**
 * Opens the jobs of the `first` stage, and the models of all the runs `ahead`, for as long as `work` lasts.
 * `conduct` goes from stage to stage until one is left unfinished, and returns what made its runs fail.
 */
async function withMeans<T>(
  first: Stage,
  ahead: readonly PlannedRun[],
  asked: Limits,
  hooks: Hooks,
  work: (conduct: (archive: Archive, stage: Stage) => Promise<unknown[]>) => Promise<T>,
): Promise<T> {
  const models = [...new Map(ahead.flatMap(modelsOf).map((model) => [JSON.stringify(model), model])).values()];
  const workplace = new SharedWorkplace(hooks);
  const halt = new AbortController();
  setMaxListeners(0, halt.signal);
  const interrupt = (): void => halt.abort(new Stopped('Interrupted.'));
  hooks.signal?.addEventListener('abort', interrupt);
  if (hooks.signal?.aborted) interrupt();
  try {
    const queue = hooks.queue === undefined ? undefined : await import('./queue/join.ts');
    const onQueue = await queue?.joinQueue(workplace, ahead, models, halt.signal);
    const opened = new Map<string, Job>();
    const open = async (stage: Stage): Promise<Map<number, Job>> => {
      const jobs = new Map<number, Job>();
      for (const [id, run] of stage) {
        // A race gives the same run another length in each round.
        const key = `${id} to ${run.plan.length.total}`;
        if (!opened.has(key)) opened.set(key, await openJob({ ...run, id }, workplace));
        jobs.set(id, opened.get(key)!);
      }
      return jobs;
    };
    await open(first);
    // A job may supply a key that its config holds.
    const limits = { ...asked, ...(await planModels(models, asked)).caps };
    const pool = await workplace.shared('models', () =>
      openModels(models, {
        concurrency: limits.concurrency,
        signal: halt.signal,
        onNotice: (notice) => hooks.onNotice?.(notice),
        custom: hooks.models,
        ...onQueue,
      }),
    );
    return await work(async (archive, stage) => {
      const { store } = archive;
      workplace.storeFolder = store.folder;
      store.append(WHOLE_STORE, 'limits', 0, { ...limits, isQueued: queue && true });
      for (;;) {
        const conductor = new Conductor(archive, pool, limits, halt, hooks);
        await conductor.conduct(stage, await open(stage));
        if ([...stage.keys()].some((id) => archive.run(id).status !== 'complete')) return conductor.errors;
        stage = await nextStage(archive, hooks);
        if (stage.size === 0) return [];
        // Its journals are those of the time when it was opened.
        archive = new Archive(store);
      }
    });
  } finally {
    hooks.signal?.removeEventListener('abort', interrupt);
    await workplace.close();
  }
}

function modelsOf({ plan }: PlannedRun): readonly ModelSettings[] {
  return [...plan.models, ...((plan as Partial<ParaphrasePlan>).sequel ?? []).flatMap(modelsOf)];
}

/** Faults in what a run stores, which no resume could mend. */
function isBadInput(error: unknown): boolean {
  return (
    error instanceof InputError || (error instanceof ModelError && ['unknown-model', 'rejected'].includes(error.fault))
  );
}
