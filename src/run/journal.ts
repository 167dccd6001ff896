import { isDeepStrictEqual } from 'node:util';
import { RamifyError, Stopped } from '../common/errors.ts';
import type { Call, Prompt, Reply } from '../lineage/call.ts';
import type { Candidate, Evaluation } from '../lineage/candidate.ts';
import { candidateOf } from '../lineage/candidate-of.ts';
import type { Fallback, Rejection } from '../lineage/run.ts';
import { type Bodies, restoredEvaluation, storedCandidate, storedEvaluation } from '../store/events.ts';
import type { Store } from '../store/store.ts';
import { type Derived, type History, remarkKey } from './history.ts';

/** The loop asked or made something other than the journal holds. */
export class Diverged extends RamifyError {}

/** The order of fields does not count. */
function isSameJson(one: unknown, other: unknown): boolean {
  const [first, second] = [JSON.stringify(one), JSON.stringify(other)];
  return first === second || isDeepStrictEqual(JSON.parse(first), JSON.parse(second));
}

/**
 * Stands between a run and its store. What the store already holds is handed back and checked;
 * what is new is recorded, paid work before it is used.
 */
export class Journal {
  readonly #store: Store;
  readonly #run: number;
  readonly #history: History;
  readonly #isReplay: boolean;
  readonly #answered: ReadonlySet<number>;
  readonly #caughtUp: Promise<void>;
  #release!: () => void;
  #isAbandoned = false;
  #cursor = 0;

  constructor(store: Store, run: number, history: History, isReplay: boolean) {
    this.#store = store;
    this.#run = run;
    this.#history = history;
    this.#isReplay = isReplay;
    this.#answered = new Set(history.derived.flatMap(({ type, key }) => (type === 'answer' ? key : [])));
    this.#caughtUp = new Promise((resolve) => {
      this.#release = resolve;
    });
    if (this.isCaughtUp) this.#release();
  }

  get isCaughtUp(): boolean {
    return this.#cursor === this.#history.derived.length;
  }

  /** The request whose answer came next when the run was recorded; undefined once the journal is used up. */
  nextAnswer(): number | undefined {
    const next = this.#history.derived[this.#cursor];
    if (next && next.type !== 'answer') throw new Diverged(`the stored ${next.type} ${next.key} was not made again`);
    return next?.key;
  }

  derive<T extends Derived['type']>(type: T, key: number, body: Bodies[T]): void {
    const stored = this.#history.derived[this.#cursor];
    if (!stored) {
      this.#refuseInReplay();
      this.#store.append(this.#run, type, key, body);
      return;
    }
    if (stored.type !== type || stored.key !== key || !isSameJson(stored.body, body)) {
      throw new Diverged(`${stored.type} ${stored.key} comes out otherwise than it was stored`);
    }
    this.#cursor++;
    if (this.isCaughtUp) this.#release();
  }

  /** Records a new candidate and gives it its id. */
  enter(draft: Omit<Candidate, 'id'>): Candidate {
    const id = this.#history.derived[this.#cursor]?.key ?? this.#history.nextCandidate++;
    this.derive('candidate', id, storedCandidate(draft));
    return candidateOf(id, draft, draft.program);
  }

  async call(caller: Omit<Call, keyof Reply>, prompt: Prompt, send: () => Promise<Reply>): Promise<Reply> {
    const stored = this.#history.calls.get(`${caller.request}.${caller.attempt}`);
    if (stored) {
      const detail = this.#store.detailOf(stored);
      if (detail.prompt.text === prompt.text) return { ...stored.body, text: detail.reply };
      throw new Diverged(`the prompt of request ${caller.request} is not the stored one`);
    }
    await this.#mayPayFor(caller.request);
    const reply = await send();
    const { text, ...facts } = reply;
    const detail = { prompt: { text: prompt.text, system: prompt.system }, reply: text };
    this.#store.append(this.#run, 'call', caller.request, { ...caller, ...facts }, detail);
    this.#store.commit();
    return reply;
  }

  /** Runs a costly evaluation, unless the store has its result. */
  async evaluation(request: number, evaluate: () => Evaluation | Promise<Evaluation>): Promise<Evaluation> {
    const stored = this.#history.evaluations.get(request);
    if (stored) return restoredEvaluation(this.#store.detailOf(stored));
    await this.#mayPayFor(request);
    const detail = storedEvaluation(await evaluate());
    this.#store.append(this.#run, 'evaluation', request, null, detail);
    this.#store.commit();
    // The search must see now what it would see on a resume.
    return restoredEvaluation(JSON.parse(JSON.stringify(detail)));
  }

  reject({
    child,
    ...rejection
  }: Omit<Rejection, 'child'> & { child?: Omit<NonNullable<Rejection['child']>, 'id'> }): void {
    if (this.#isReplay || this.#history.remarks.has(remarkKey(rejection.request, rejection.attempt))) return;
    const body = { ...rejection, child: child && { id: this.#history.nextCandidate++, ...child } };
    this.#store.append(this.#run, 'rejection', rejection.request, body);
  }

  fallBack(fallback: Fallback): void {
    if (this.#isReplay || this.#history.remarks.has(remarkKey(fallback.request, fallback.operator))) return;
    this.#store.append(this.#run, 'fallback', fallback.request, fallback);
  }

  commit(): void {
    this.#store.commit();
  }

  commitSoon(): void {
    this.#store.commitSoon();
  }

  /** Lets no further paid work begin. */
  abandon(): void {
    this.#isAbandoned = true;
    this.#release();
  }

  /** Nothing new is paid for until all of the journal has been reproduced. */
  async #mayPayFor(request: number): Promise<void> {
    if (this.#answered.has(request)) throw new Diverged(`request ${request} needs more than the journal holds`);
    await this.#caughtUp;
    this.#refuseInReplay();
    if (this.#isAbandoned) throw new Stopped('The run has ended.');
  }

  #refuseInReplay(): void {
    if (this.#isReplay) throw new Stopped('The journal ends here.');
  }
}
