import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';

const GOLDEN_STEP = 0x9e3779b9;

/** Spreads every input bit over the output, so that seeds 1 and 2 give unrelated streams. */
function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** A seeded stream. Whatever draws is handed one; nothing draws from a global. */
export class Random {
  readonly #generator: RandomGenerator;

  /** `stream` picks one of the independent streams of a seed. */
  constructor(seed: number, stream = 0) {
    const first = scramble(seed + GOLDEN_STEP) ^ scramble(seed / 2 ** 32);
    const second = scramble(first ^ scramble(stream + 2 * GOLDEN_STEP));
    const third = scramble(second + GOLDEN_STEP);
    this.#generator = xoroshiro128plusFromState([first, second, third, scramble(third + GOLDEN_STEP)]);
  }

  /** From 0 up to but not including 1. */
  float(): number {
    return uniformFloat64(this.#generator);
  }

  /** A whole number from 0 up to but not including `count`. */
  below(count: number): number {
    return Math.floor(this.float() * count);
  }

  chance(probability: number): boolean {
    return this.float() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)]!;
  }

  /** Up to `count` of the items, without replacement, in random order. */
  sample<T>(items: readonly T[], count: number): T[] {
    const pool = [...items];
    const size = Math.min(count, pool.length);
    for (let index = 0; index < size; index++) {
      const other = index + this.below(pool.length - index);
      const chosen = pool[other]!;
      pool[other] = pool[index]!;
      pool[index] = chosen;
    }
    return pool.slice(0, size);
  }

  /** A non-negative 31-bit seed. */
  seed(): number {
    return this.#generator.next() >>> 1;
  }

  /** An independent stream, for work whose timing must not shift the draws of this one. */
  fork(): Random {
    return new Random(this.#generator.next(), this.#generator.next());
  }
}
