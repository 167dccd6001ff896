import type { Settle } from './response.ts';

export type Arrival = { readonly id: number } & ({ readonly settle: Settle } | { readonly error: unknown });

/** Requests that wait on a model or an evaluator, and their answers in the order in which they arrive. */
export class InFlight {
  readonly #waiting = new Set<number>();
  readonly #arrived = new Map<number, Arrival>();
  #wake: (() => void) | undefined;

  add(id: number, response: Promise<Settle>): void {
    this.#waiting.add(id);
    const arrive = (arrival: Arrival): void => {
      this.#waiting.delete(id);
      this.#arrived.set(id, arrival);
      this.#wake?.();
    };
    response.then(
      (settle) => arrive({ id, settle }),
      (error) => arrive({ id, error }),
    );
  }

  /** The answer to request `id`, or without one the first to arrive; undefined if there is none to wait for. */
  async take(id?: number): Promise<Arrival | undefined> {
    for (;;) {
      const arrival = id === undefined ? this.#arrived.values().next().value : this.#arrived.get(id);
      if (arrival) {
        this.#arrived.delete(arrival.id);
        return arrival;
      }
      if (id === undefined ? this.#waiting.size === 0 : !this.#waiting.has(id)) return undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }
}
