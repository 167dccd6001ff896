import { messageOf, RamifyError, Stopped } from '../common/errors.ts';
import type { Ending } from '../lineage/run.ts';
import { Budget, type Spend } from '../model/budget.ts';
import type { ModelPool } from '../model/pool.ts';
import { WHOLE_STORE } from '../store/events.ts';
import type { Archive, StoredRun } from './archive.ts';
import { attempt } from './attempt.ts';
import type { Hooks } from './hooks.ts';
import type { Job } from './job.ts';
import { Diverged, Journal } from './journal.ts';
import type { Limits } from './limits.ts';
import type { Stage } from './stages.ts';
import { Tally } from './tally.ts';

const PROGRESS_MS = 100;

/** Takes the runs of one store to their ends, under one budget and one clock. */
export class Conductor {
  /** What made runs fail. */
  readonly errors: unknown[] = [];
  readonly #archive: Archive;
  readonly #pool: ModelPool;
  readonly #limits: Limits;
  readonly #hooks: Hooks;
  readonly #halt: AbortController;
  readonly #budget: Budget;
  readonly #tallies = new Map<number, Tally>();

  constructor(archive: Archive, pool: ModelPool, limits: Limits, halt: AbortController, hooks: Hooks) {
    this.#archive = archive;
    this.#pool = pool;
    this.#limits = limits;
    this.#halt = halt;
    this.#hooks = hooks;
    this.#budget = new Budget(limits, archive.reader.spent, (change) => this.#charge(change));
  }

  /** `jobs` is keyed by the id of the run. */
  async conduct(stage: Stage, jobs: ReadonlyMap<number, Job>): Promise<void> {
    const runs = [...jobs.keys()].map((id) => this.#archive.run(id));
    for (const [id, { plan }] of stage) this.#tallies.set(id, new Tally(plan.length));
    const deadline = this.#startClock();
    const ticker = setInterval(() => this.#showProgress(), PROGRESS_MS);
    const finish = (run: StoredRun): Promise<void> => this.#finish(run, jobs.get(run.id)!);
    // Runs that wait on models share the time fairly; runs that only compute would gain nothing by it.
    const inTurn = async (): Promise<void> => {
      for (const run of runs) if (run.plan.models.length === 0) await finish(run);
    };
    const ends = await Promise.allSettled([...runs.filter(({ plan }) => plan.models.length > 0).map(finish), inTurn()]);
    clearTimeout(deadline);
    clearInterval(ticker);
    this.#showProgress();
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
  }

  async #finish(run: StoredRun, job: Job): Promise<void> {
    const { store } = this.#archive;
    try {
      // A search that gave up would only replay its way to the same failure.
      const gaveUp = run.status === 'failed' && this.#archive.reader.logs[run.id]!.ending.isFinal;
      store.append(run.id, 'begin', 0, null);
      if (gaveUp) this.#archive.restart(run.id);
      const ending = await this.#attempt(run, job).then(
        (reached) => ({ ...reached, isFinal: true }),
        (error) => this.#endingFor(error),
      );
      const { baseline, notes } = job.conclude?.({ ...this.#archive.run(run.id), ...ending }) ?? {};
      if (baseline) store.append(run.id, 'baseline', 0, baseline);
      if (notes) store.append(run.id, 'notes', 0, notes);
      store.append(run.id, 'ending', 0, ending);
      store.commit();
    } catch (error) {
      this.#halt.abort(new Stopped(`Another run met an error: ${messageOf(error)}`));
      throw error;
    }
  }

  async #attempt(run: StoredRun, job: Job): Promise<Ending> {
    const history = this.#archive.historyOf(run.id);
    try {
      return await attempt(run, history, {
        job,
        journal: new Journal(this.#archive.store, run.id, history, false),
        tally: this.#tallies.get(run.id)!,
        signal: this.#halt.signal,
        modelFor: (settings) => this.#pool.modelFor(settings, this.#budget),
      });
    } catch (error) {
      if (!(error instanceof Diverged) || history.derived.length === 0) throw error;
      const text = `Run ${run.id} goes on from its stored candidates, since ${error.message}.`;
      this.#hooks.onNotice?.({ type: 'message', text });
      this.#archive.restart(run.id);
      return this.#attempt(run, job);
    }
  }

  #endingFor(error: unknown): Ending {
    if (error instanceof Stopped) return { status: 'stopped', reason: error.message };
    if (!(error instanceof RamifyError)) throw error;
    this.errors.push(error);
    return { status: 'failed', reason: error.message };
  }

  /** A charge is on disk before its call is sent, so a killed run cannot forget it. */
  #charge(change: Spend): void {
    this.#archive.store.append(WHOLE_STORE, 'spend', 0, change);
    // A correction waits for the commit of its reply, which a failed write must not get in the way of.
    if (change.calls > 0) this.#archive.store.commit();
  }

  #startClock(): NodeJS.Timeout | undefined {
    const { maxTime } = this.#limits;
    if (maxTime === undefined) return undefined;
    const stop = (): void =>
      this.#halt.abort(new Stopped(`The time cap of ${maxTime} s is reached. Resume with a larger --max-time.`));
    const secondsLeft = maxTime - this.#archive.store.seconds;
    if (secondsLeft <= 0) stop();
    return setTimeout(stop, secondsLeft * 1000);
  }

  #showProgress(): void {
    const tallies = [...this.#tallies.values()];
    const begun = tallies.filter(({ skeletons }) => skeletons.size > 0);
    const scores = tallies.flatMap(({ best }) => best ?? []);
    const sum = (count: (tally: Tally) => number): number => tallies.reduce((total, tally) => total + count(tally), 0);
    this.#hooks.onProgress?.({
      folder: this.#archive.store.folder,
      unit: tallies[0]?.length.unit ?? 'steps',
      done: sum(({ done }) => done),
      total: sum(({ length }) => length.total),
      calls: this.#archive.reader.spent.calls,
      cost: this.#budget.cost,
      skeletons: sum(({ skeletons }) => skeletons.size) / Math.max(1, begun.length),
      best: scores.length > 0 ? Math.max(...scores) : undefined,
    });
  }
}
