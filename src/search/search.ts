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

/** A plan under way. Its result goes to `place` among the results for which its parent waits. */
interface Strand {
  readonly plan: Plan<unknown>;
  readonly parent: Strand | undefined;
  readonly place: number;
  results: unknown[] | undefined;
  awaited: number;
}

interface OpenQuestion extends Question {
  readonly strand: Strand;
  next: OpenQuestion | undefined;
}

/** Drives a plan by ask and tell. */
export class Search<T> {
  /** Set once the plan has ended. */
  ended?: { readonly result: T };
  #nextId: number;
  /** The ends of the queue of those not yet handed out. */
  #first: OpenQuestion | undefined;
  #last: OpenQuestion | undefined;
  /** Those handed out. Most are answered before the next is asked, so the latest is kept apart. */
  #latest: OpenQuestion | undefined;
  readonly #earlier = new Map<number, OpenQuestion>();

  constructor(plan: Plan<T>, firstId = 0) {
    this.#nextId = firstId;
    this.#begin(plan, undefined, 0);
  }

  /** The oldest request not yet handed out; undefined while all wait for their answers. */
  ask(): Question | undefined {
    if (this.#latest) this.#earlier.set(this.#latest.id, this.#latest);
    const question = this.#first;
    this.#latest = question;
    this.#first = question?.next;
    if (question) question.next = undefined;
    return question;
  }

  tell(id: number, answer: unknown): void {
    const question = id === this.#latest?.id ? this.#latest : this.#earlier.get(id);
    if (!question) throw new Error(`No request ${id} is waiting for an answer.`);
    if (question === this.#latest) this.#latest = undefined;
    else this.#earlier.delete(id);
    this.#advance(question.strand, answer);
  }

  #begin(plan: Plan<unknown>, parent: Strand | undefined, place: number): void {
    this.#advance({ plan, parent, place, results: undefined, awaited: 0 }, undefined);
  }

  #advance(strand: Strand, answer: unknown): void {
    const { done, value } = strand.plan.next(answer);
    if (done) this.#finish(strand, value);
    else if (Array.isArray(value)) {
      strand.results = new Array(value.length);
      strand.awaited = value.length;
      for (let place = 0; place < value.length; place++) this.#begin(value[place]!, strand, place);
    } else {
      const question = { id: this.#nextId++, request: value, strand, next: undefined };
      if (this.#first) this.#last!.next = question;
      else this.#first = question;
      this.#last = question;
    }
  }

  #finish({ parent, place }: Strand, result: unknown): void {
    if (!parent) this.ended = { result: result as T };
    else {
      parent.results![place] = result;
      if (--parent.awaited === 0) this.#advance(parent, parent.results);
    }
  }
}
