import { Random } from '../common/random.ts';
import type { Language } from '../language/language.ts';
import type { Graph } from './graph.ts';
import { eachEditDistance, editDistance, type Sequence, WORD_BITS } from './levenshtein.ts';
import { deviationOf, meanOf } from './statistics.ts';
import type { Trace } from './trace.ts';

/** How a mean was estimated where the exact one would take too long. */
export interface Sampling {
  readonly pairs: number;
  readonly standardError: number;
}

export interface Mean {
  readonly value: number;
  readonly sampling?: Sampling;
}

/** Distances between every `stride`th position of a lineage. */
export interface DistanceMatrix {
  readonly stride: number;
  readonly size: number;
  /** Row by row. */
  readonly values: Float32Array;
}

// Work is counted in word steps of the edit distance and never in time, so that results repeat. A budget is
// under a second.
const WORK_BUDGET = 200_000_000;
const WORK_TO_READ_TOKEN = 100;
const WORK_PER_PAIR = 10;
const FEWEST_SAMPLES = 30;
const MOST_SAMPLES = 10_000;
const LARGEST_MATRIX = 501;

/** Token edit distances over the longer length, between the states of a program-level trace. `effort` scales the budget. */
export class Distances {
  readonly #trace: Trace;
  readonly #language: Pick<Language, 'tokens'>;
  readonly #budget: number;
  readonly #symbols = new Map<string, number>();
  readonly #sequences = new Map<number, Sequence>();

  constructor(trace: Trace, language: Pick<Language, 'tokens'>, effort = 1) {
    this.#budget = effort * WORK_BUDGET;
    this.#trace = trace;
    this.#language = language;
  }

  /** The mean along the edges of the lineage, whose transition graph is `graph`; 0 if it has none. */
  meanStep({ edges }: Graph): Mean {
    const { states, parents, firsts } = this.#trace;
    const children = [...parents.keys()].filter((position) => parents[position]! >= 0);
    const work = edges.reduce((sum, { from, to }) => sum + this.#workToCompare(from, to), 0);
    if (work + this.#workToRead([...firsts.keys()]) > this.#budget) {
      return this.#estimate((random) => {
        const child = random.pick(children);
        return [states[parents[child]!]!, states[child]!];
      }, children.length);
    }
    const total = edges.reduce((sum, { from, to, count }) => sum + count * this.#between(from, to), 0);
    return { value: total / Math.max(1, children.length) };
  }

  /** The mean over all unordered pairs of positions; 0 if there are none. */
  meanPair(): Mean {
    const { states, visits } = this.#trace;
    const pairs = (states.length * (states.length - 1)) / 2;
    const distinct = [...visits.keys()];
    if (this.#workForAllPairs(distinct) > this.#budget) {
      return this.#estimate((random) => {
        const one = random.below(states.length);
        const other = (one + 1 + random.below(states.length - 1)) % states.length;
        return [states[one]!, states[other]!];
      }, pairs);
    }
    let total = 0;
    this.#eachPair(distinct, (one, other, distance) => {
      total += visits[one]! * visits[other]! * distance;
    });
    return { value: total / Math.max(1, pairs) };
  }

  matrix(): DistanceMatrix {
    const { states } = this.#trace;
    const every = (stride: number): number[] =>
      Array.from({ length: Math.ceil(states.length / stride) }, (_, index) => states[index * stride]!);
    // An even stride would show a 2-cycle as a fixed point.
    let stride = Math.ceil(states.length / LARGEST_MATRIX) | 1;
    while (this.#workForAllPairs([...new Set(every(stride))]) > this.#budget) stride = Math.ceil(stride * 1.1) | 1;
    const shown = every(stride);
    const size = shown.length;
    const cells = new Map(shown.map((state): [number, number[]] => [state, []]));
    for (const [cell, state] of shown.entries()) cells.get(state)!.push(cell);
    const values = new Float32Array(size * size);
    this.#eachPair([...cells.keys()], (one, other, distance) => {
      for (const row of cells.get(one)!) {
        for (const column of cells.get(other)!) values[row * size + column] = values[column * size + row] = distance;
      }
    });
    return { stride, size, values };
  }

  #estimate(draw: (random: Random) => readonly [number, number], population: number): Mean {
    if (population === 0) return { value: 0 };
    const random = new Random(0);
    const samples: number[] = [];
    for (let work = 0; samples.length < (work < this.#budget ? MOST_SAMPLES : FEWEST_SAMPLES); ) {
      const pair = draw(random);
      work += this.#workToRead(pair.filter((state) => !this.#sequences.has(state))) + this.#workToCompare(...pair);
      samples.push(this.#between(...pair));
    }
    const pairs = samples.length;
    return { value: meanOf(samples), sampling: { pairs, standardError: deviationOf(samples) / Math.sqrt(pairs) } };
  }

  #eachPair(states: readonly number[], visit: (one: number, other: number, distance: number) => void): void {
    if (states.length < 2) return;
    // The longer of two programs goes into the bit vectors, where its length costs least.
    const ordered = states.toSorted((a, b) => this.#size(a) - this.#size(b));
    const sequences = ordered.map((state) => this.#sequence(state));
    eachEditDistance(sequences, this.#symbols.size, (row, column, edits) =>
      visit(ordered[row]!, ordered[column]!, edits / Math.max(1, sequences[row]!.length, sequences[column]!.length)),
    );
  }

  #between(one: number, other: number): number {
    if (one === other) return 0;
    const [first, second] = [this.#sequence(one), this.#sequence(other)];
    return editDistance(first, second, this.#symbols.size) / Math.max(1, first.length, second.length);
  }

  #sequence(state: number): Sequence {
    const known = this.#sequences.get(state);
    if (known) return known;
    const symbols = this.#symbols;
    const tokens = this.#language.tokens(this.#trace.programs[this.#trace.firsts[state]!]!);
    const sequence = tokens.map((token) => symbols.get(token) ?? symbols.set(token, symbols.size).size - 1);
    this.#sequences.set(state, sequence);
    return sequence;
  }

  #size(state: number): number {
    return this.#trace.programs[this.#trace.firsts[state]!]!.size;
  }

  #workToRead(states: readonly number[]): number {
    return WORK_TO_READ_TOKEN * states.reduce((sum, state) => sum + this.#size(state), 0);
  }

  #workToCompare(one: number, other: number): number {
    return one === other ? 0 : WORK_PER_PAIR + Math.ceil(this.#size(one) / WORD_BITS) * this.#size(other);
  }

  #workForAllPairs(states: readonly number[]): number {
    if (states.length < 2) return 0;
    let work = this.#workToRead(states);
    let tokensBefore = 0;
    for (const [index, size] of Float64Array.from(states, (state) => this.#size(state))
      .sort()
      .entries()) {
      work += WORK_PER_PAIR * index + Math.ceil(size / WORD_BITS) * tokensBefore;
      tokensBefore += size;
    }
    return work;
  }
}
