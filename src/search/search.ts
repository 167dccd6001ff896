import type { AnswerTo, Request } from '../lineage/request.ts';

/**
 * A search method, written as a generator that does no I/O: it yields requests and is resumed with their answers.
 * Given the same answers in the same order it asks the same things, which is what resume and replay rest on.
 */
export type Plan<T> = Generator<Request | Plan<unknown>[], T, unknown>;

export function* ask<R extends Request>(request: R): Plan<AnswerTo<R>> {
  return (yield request) as AnswerTo<R>;
}

/** Lets the plans go on side by side, and gives their results in order once all have ended. */
export function* together<T>(plans: Plan<T>[]): Plan<T[]> {
  return plans.length === 0 ? [] : ((yield plans) as T[]);
}

export interface Question {
  readonly id: number;
  readonly request: Request;
}

interface Strand {
  readonly plan: Plan<unknown>;
  readonly finish: (result: unknown) => void;
}

/** Drives a plan by ask and tell. */
export class Search<T> {
  /** Set once the plan has ended. */
  ended?: { readonly result: T };
  #nextId: number;
  #nextToAsk: number;
  readonly #open = new Map<number, { readonly question: Question; readonly strand: Strand }>();

  constructor(plan: Plan<T>, firstId = 0) {
    this.#nextId = firstId;
    this.#nextToAsk = firstId;
    this.#advance({
      plan,
      finish: (result) => {
        this.ended = { result: result as T };
      },
    });
  }

  /** The oldest request not yet handed out; undefined while all wait for their answers. */
  ask(): Question | undefined {
    return this.#nextToAsk < this.#nextId ? this.#open.get(this.#nextToAsk++)!.question : undefined;
  }

  tell(id: number, answer: unknown): void {
    const open = this.#open.get(id);
    if (!open || id >= this.#nextToAsk) throw new Error(`No request ${id} is waiting for an answer.`);
    this.#open.delete(id);
    this.#advance(open.strand, answer);
  }

  #advance(strand: Strand, answer?: unknown): void {
    const step = strand.plan.next(answer);
    if (step.done) strand.finish(step.value);
    else if (Array.isArray(step.value)) this.#branch(strand, step.value);
    else {
      const id = this.#nextId++;
      this.#open.set(id, { question: { id, request: step.value }, strand });
    }
  }

  #branch(parent: Strand, plans: readonly Plan<unknown>[]): void {
    const results = new Array<unknown>(plans.length);
    let running = plans.length;
    plans.forEach((plan, index) => {
      this.#advance({
        plan,
        finish: (result) => {
          results[index] = result;
          if (--running === 0) this.#advance(parent, results);
        },
      });
    });
  }
}
