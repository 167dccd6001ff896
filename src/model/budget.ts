import { dollars } from '../common/dollars.ts';
import { Stopped } from '../common/errors.ts';

export interface Caps {
  maxCalls?: number;
  /** US dollars. */
  maxCost?: number;
}

export interface Spend {
  calls: number;
  cost: number;
}

/** Replaces a reservation with what the try really used. */
export type Settle = (used: Spend) => void;

/** Sums of prices are inexact, and a call that fits to the cent must not be refused for that. */
const ROUNDING = 1e-12;

/** Holds the caps with calls in flight: each try's worst case counts as spent until its outcome is known. */
export class Budget {
  readonly #caps: Caps;
  readonly #record: (change: Spend) => void;
  readonly #settled: Spend;
  readonly #reserved: Spend = { calls: 0, cost: 0 };
  readonly #waiting = new Set<() => void>();

  /** `record` is told of every change at once, so the sum of the changes is never less than the bill. */
  constructor(caps: Caps, alreadySpent: Spend, record: (change: Spend) => void) {
    this.#caps = caps;
    this.#settled = { ...alreadySpent };
    this.#record = record;
  }

  /** Without the tries in flight. */
  get cost(): number {
    return this.#settled.cost;
  }

  /** Waits while tries in flight may yet make room, and throws Stopped once they cannot. */
  async reserve(cost: number, signal: AbortSignal): Promise<Settle> {
    const { maxCalls = Infinity, maxCost = Infinity } = this.#caps;
    const settled = this.#settled;
    const reserved = this.#reserved;
    for (;;) {
      signal.throwIfAborted();
      const callsLeft = maxCalls - settled.calls;
      const costLeft = maxCost - settled.cost + ROUNDING;
      if (callsLeft < 1) {
        throw new Stopped(`The cap of ${maxCalls} model calls was reached. Resume with a larger --max-calls to go on.`);
      }
      if (cost > costLeft) {
        throw new Stopped(
          `The cost cap of $${maxCost} was reached: ${dollars(settled.cost)} is spent, and the next call could cost ` +
            `${dollars(cost)}. Resume with a larger --max-cost to go on.`,
        );
      }
      if (reserved.calls === 0 || (reserved.calls + 1 <= callsLeft && reserved.cost + cost <= costLeft)) break;
      await this.#nextChange(signal);
    }
    this.#record({ calls: 1, cost });
    reserved.calls += 1;
    reserved.cost += cost;
    return (used) => {
      reserved.calls -= 1;
      reserved.cost -= cost;
      settled.calls += used.calls;
      settled.cost += used.cost;
      for (const wake of this.#waiting) wake();
      if (used.calls !== 1 || used.cost !== cost) this.#record({ calls: used.calls - 1, cost: used.cost - cost });
    };
  }

  #nextChange(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        this.#waiting.delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      this.#waiting.add(wake);
      signal.addEventListener('abort', wake);
    });
  }
}
