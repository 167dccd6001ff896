import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, Stopped } from '../../../common/errors.ts';
import { FailedTry, ModelError } from '../../../model/errors.ts';
import { Gone, type Link } from '../link.ts';
import type { JobData, Outcome, Verdict } from '../messages.ts';
import type { Service } from './evaluations.ts';

/** A worker that cannot do a job fails fast, and would otherwise take every job from those that can. */
const STAND_BACK_MS = 1000;
/** A run that is suspended must not hold up the workers that it shares. */
const CLAIM_MS = 10_000;
/** Beats for which a run may be away, as it is for a moment after a restart of Redis. */
const ABSENT_BEATS = 4;

interface Held extends JobData {
  readonly stop: AbortController;
  absences: number;
}

type End = Outcome | Exclude<Verdict, 'go'>;

/** The jobs that a worker has taken from the queue, from the claim to the report. */
export class Hand {
  done = 0;
  readonly #link: Link;
  readonly #leaving: AbortSignal;
  readonly #tell: (text: string) => void;
  readonly #held = new Map<Held, Promise<unknown>>();
  #lastAlone: Promise<unknown> | undefined;
  #lastFault = '';
  #lastBusy = performance.now();

  constructor(link: Link, leaving: AbortSignal, tell: (text: string) => void) {
    this.#link = link;
    this.#leaving = leaving;
    this.#tell = tell;
    leaving.addEventListener('abort', () => this.#stop(() => true));
  }

  get ids(): string[] {
    return [...this.#held.keys()].map(({ id }) => id);
  }

  get idleSeconds(): number {
    return this.#held.size > 0 ? 0 : (performance.now() - this.#lastBusy) / 1000;
  }

  async take(data: JobData, service: Service): Promise<void> {
    const job = { ...data, stop: new AbortController(), absences: 0 };
    const turn = job.isAlone ? Promise.all(this.#held.values()) : this.#lastAlone;
    // If the run cannot be asked or told, it misses the job and sends it again.
    const finished = Promise.resolve(turn)
      .then(() => this.#do(job, service))
      .catch(() => 'drop' as const);
    this.#held.set(job, finished);
    if (job.isAlone) this.#lastAlone = finished;
    const end = await finished;
    // The next job need not wait until the run has heard of this one.
    this.#report(job, end).finally(() => {
      this.#held.delete(job);
      this.#lastBusy = performance.now();
    });
    if (end === 'pass' || (end !== 'drop' && end.type === 'unable'))
      await sleep(STAND_BACK_MS, undefined, { signal: this.#leaving }).catch(() => {});
  }

  cancel(id: string): void {
    this.#stop((job) => job.id === id);
  }

  /** Ends the jobs of runs that were killed. */
  async dropOrphans(): Promise<void> {
    const jobs = [...this.#held.keys()];
    const connected = await this.#link.connected(jobs.map(({ run }) => run));
    for (const job of jobs) job.absences = connected.has(job.run) ? 0 : job.absences + 1;
    this.#stop(({ absences }) => absences >= ABSENT_BEATS);
  }

  #stop(isMeant: (job: Held) => boolean): void {
    for (const job of this.#held.keys()) if (isMeant(job)) job.stop.abort(new Stopped('It left the job unfinished.'));
  }

  async #do({ run, id, round, work, stop }: Held, service: Service): Promise<End> {
    if (this.#leaving.aborted) return 'drop';
    const claim = { type: 'claim', id, round, token: randomUUID() } as const;
    const verdict = await this.#link.ask(run, claim, AbortSignal.timeout(CLAIM_MS), 0);
    if (verdict !== 'go') return verdict === 'pass' ? verdict : 'drop';
    try {
      stop.signal.throwIfAborted();
      // Other jobs may be waiting for the same files, so fetching them does not end with this one.
      const value = await service(work, stop.signal, (question) => this.#link.ask(run, question, this.#leaving));
      this.done++;
      return { type: 'done', value };
    } catch (error) {
      const outcome = outcomeOf(stop.signal.reason ?? error);
      if (outcome.type === 'unable' && outcome.message !== this.#lastFault) {
        this.#lastFault = outcome.message;
        this.#tell(`Cannot do a job: ${outcome.message}`);
      }
      return outcome;
    }
  }

  async #report({ run, id, round, stop }: Held, outcome: End): Promise<void> {
    if (typeof outcome === 'string') return;
    const report = { type: 'report', id, round, outcome } as const;
    await (stop.signal.aborted ? this.#link.send(run, report) : this.#link.ask(run, report, stop.signal)).catch(
      () => {},
    );
  }
}

function outcomeOf(error: unknown): Outcome & { message: string } {
  const message = messageOf(error);
  if (error instanceof Stopped || error instanceof Gone) return { type: 'lost', message };
  if (!(error instanceof FailedTry))
    return { type: 'unable', message, kind: error instanceof ModelError ? error.fault : undefined };
  const { kind, retryAfter } = error;
  return kind === 'lost' || kind === 'timeout'
    ? { type: 'lost', message, kind }
    : { type: 'unable', message, kind, retryAfter };
}
