import { setTimeout as sleep } from 'node:timers/promises';
import type { Prompt, Reply } from '../lineage/call.ts';
import type { Budget } from './budget.ts';
import { FailedTry, ModelError, type ModelFault, type Setback } from './errors.ts';
import type { Lane, Scheduler } from './scheduler.ts';
import type { ModelSettings } from './settings.ts';
import type { Source } from './source.ts';

/** Nine tries wait about a minute and a half in all, which outlasts a limit that is counted by the minute. */
const MOST_TRIES: Record<Setback, number> = { 'rate-limit': 9, 'server-error': 9, unreachable: 9, lost: 9, timeout: 3 };
const TRIES_IF_NEVER_REACHED = 2;
const FIRST_BACKOFF = 500;
const LONGEST_WAIT = 15 * 60_000;
const QUIET_BETWEEN_NOTICES = 1000;

const isSetback = (kind: ModelFault | Setback): kind is Setback => kind in MOST_TRIES;
const inSeconds = (milliseconds: number): string => `${Number((milliseconds / 1000).toFixed(1))} s`;

/** Takes one model's calls through the queue, the budget and as many tries as are worth making. */
export class Caller {
  readonly #name: string;
  readonly #source: Source;
  readonly #scheduler: Scheduler;
  readonly #lane: Lane;
  readonly #tell: (text: string) => void;
  /** One for each call under way. It ends the call's waits, but not a try that is being paid for. */
  readonly #waits = new Set<AbortController>();
  #failure: ModelError | undefined;
  #replies = 0;
  #wasReached = false;
  /** The dearest call that cost more than its supposed worst case, as where a server ignores the token limit. */
  #overrun = 0;
  #quietUntil = 0;

  constructor(settings: ModelSettings, source: Source, scheduler: Scheduler, tell: (text: string) => void) {
    this.#name = settings.model;
    this.#source = source;
    this.#scheduler = scheduler;
    this.#lane = scheduler.lane(source.endpoint, settings.requestsPerMinute);
    this.#tell = tell;
  }

  async call(prompt: Prompt, budget: Budget, signal: AbortSignal): Promise<Reply> {
    if (this.#failure) throw this.#failure;
    const waits = new AbortController();
    signal.addEventListener('abort', () => waits.abort(signal.reason));
    this.#waits.add(waits);
    const ticket = this.#scheduler.ticket();
    let failures = 0;
    let repliesSeen = this.#replies;
    try {
      for (;;) {
        const outcome = await this.#scheduler.run(this.#lane, ticket, waits.signal, async () => {
          const tried = await this.#try(prompt, budget, waits.signal, signal);
          if (!(tried instanceof FailedTry)) return tried;
          // While other calls get through, a rate limit is no reason to give up.
          if (tried.kind === 'rate-limit' && this.#replies > repliesSeen) failures = 0;
          repliesSeen = this.#replies;
          // This must come before the place is passed on, or the next call would be sent into the same failure.
          return this.#planRetry(tried, ++failures);
        });
        if (typeof outcome !== 'number') return outcome;
        await sleep(outcome, undefined, { signal: waits.signal }).catch(() => waits.signal.throwIfAborted());
      }
    } finally {
      this.#waits.delete(waits);
    }
  }

  async #try(prompt: Prompt, budget: Budget, waits: AbortSignal, signal: AbortSignal): Promise<Reply | FailedTry> {
    const worst = Math.max(this.#source.worstCost(prompt), this.#overrun);
    const settle = await budget.reserve(worst, waits);
    let used = { calls: 0, cost: 0 };
    try {
      waits.throwIfAborted();
      used = { calls: 1, cost: worst };
      const reply = await this.#source.send(prompt, signal);
      used.cost = reply.cost ?? 0;
      if (used.cost > worst) this.#overrun = Math.max(this.#overrun, used.cost);
      this.#replies += 1;
      this.#wasReached = true;
      return reply;
    } catch (error) {
      if (error instanceof FailedTry && error.kind !== 'lost' && error.kind !== 'timeout') used = { calls: 0, cost: 0 };
      signal.throwIfAborted();
      if (error instanceof ModelError) throw this.#fail(error);
      if (!(error instanceof FailedTry)) throw error;
      this.#wasReached ||= error.kind !== 'unreachable';
      return error;
    } finally {
      settle(used);
    }
  }

  /** Returns the milliseconds to wait, or throws if the model is to be given up. */
  #planRetry({ kind, message, retryAfter }: FailedTry, failures: number): number {
    const giveUp = (fault: ModelFault, advice = ''): ModelError =>
      this.#fail(new ModelError(fault, `${this.#name}: ${message}${advice}`));
    if (this.#failure) throw this.#failure;
    if (!isSetback(kind)) throw giveUp(kind);
    if (!this.#wasReached && failures >= TRIES_IF_NEVER_REACHED) {
      throw giveUp('unavailable', ' Check the address, and that the server is running.');
    }
    if (failures >= MOST_TRIES[kind]) throw giveUp('unavailable', ` Gave up after ${failures} tries.`);
    if (retryAfter !== undefined && retryAfter > LONGEST_WAIT) {
      throw giveUp('unavailable', ` The server asks for a wait of ${Math.ceil(retryAfter / 60_000)} minutes.`);
    }
    const backoff = FIRST_BACKOFF * 2 ** (failures - 1) * (0.5 + Math.random() / 2);
    // A server that names a short wait again and again must not use up the tries within a moment.
    const wait = retryAfter === undefined ? backoff : Math.max(retryAfter, failures > 2 ? backoff : 0);
    if (kind === 'rate-limit' || retryAfter !== undefined) this.#lane.pause(wait);
    if (performance.now() >= this.#quietUntil) {
      this.#quietUntil = performance.now() + Math.max(wait / 2, QUIET_BETWEEN_NOTICES);
      this.#tell(`${this.#name}: ${message} Trying again in ${inSeconds(wait)}.`);
    }
    return wait;
  }

  #fail(error: ModelError): ModelError {
    this.#failure ??= error;
    for (const waits of [...this.#waits].reverse()) waits.abort(this.#failure);
    return this.#failure;
  }
}
