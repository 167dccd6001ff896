import { errorFunction } from 'simple-statistics';
import { groupBy } from '../../common/group-by.ts';

export interface RankTest {
  /** The pairs in which the first sample's value is the larger; a tie counts half. */
  readonly u: number;
  /** Vargha and Delaney's A: `u` as a share of all pairs. 0.5 is no difference. */
  readonly effect: number;
  /** Two-sided. */
  readonly p: number;
  readonly isExact: boolean;
}

/** The smaller sample's size times the total. The work of an exact test grows with its square. */
const EXACT_UP_TO = 1000;

/** The Mann-Whitney U test of two samples, neither of them empty. */
export function mannWhitney(first: readonly number[], second: readonly number[]): RankTest {
  const [n, m] = [first.length, second.length];
  const sorted = [...first, ...second].sort((a, b) => a - b);
  const ties = [...groupBy([...sorted.keys()], (place) => sorted[place]!)];
  // Twice the midrank is a whole number.
  const ranks = new Map(ties.map(([value, places]) => [value, places[0]! + places.at(-1)! + 2]));
  const ranksOf = (values: readonly number[]): number[] => values.map((value) => ranks.get(value)!);
  const u = (sum(ranksOf(first)) - n * (n + 1)) / 2;
  const isExact = Math.min(n, m) * (n + m) <= EXACT_UP_TO;
  const tieTerm = sum(ties.map(([, { length }]) => length ** 3 - length));
  const p = isExact ? exactP(ranksOf(sorted), ranksOf(n <= m ? first : second)) : normalP(u, n, m, tieTerm);
  return { u, effect: u / (n * m), p: Math.min(1, p), isExact };
}

/** The smallest p that samples of these sizes can give without ties. */
export function leastP(n: number, m: number): number {
  let chance = 2;
  for (let drawn = 1; drawn <= Math.min(n, m); drawn++) chance *= drawn / (Math.max(n, m) + drawn);
  return chance;
}

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

/** Twice the smaller tail, over every way to draw as many of the ascending `ranks` as `drawn` holds. */
function exactP(ranks: readonly number[], drawn: readonly number[]): number {
  const ways = Array.from({ length: drawn.length + 1 }, (_, count) => new Float64Array(count * ranks.at(-1)! + 1));
  ways[0]![0] = 1;
  for (const [seen, rank] of ranks.entries()) {
    for (let count = Math.min(seen, drawn.length - 1); count >= 0; count--) {
      const [from, to] = [ways[count]!, ways[count + 1]!];
      for (let total = count * count; total <= count * rank; total++) to[total + rank]! += from[total]!;
    }
  }
  const [totals, observed] = [ways.at(-1)!, sum(drawn)];
  return (2 * Math.min(sum(totals.subarray(0, observed + 1)), sum(totals.subarray(observed)))) / sum(totals);
}

/** With the corrections for ties and for continuity. */
function normalP(u: number, n: number, m: number, tieTerm: number): number {
  const variance = ((n * m) / 12) * (n + m + 1 - tieTerm / ((n + m) * (n + m - 1)));
  const excess = Math.abs(u - (n * m) / 2) - 0.5;
  return excess > 0 ? 1 - errorFunction(excess / Math.sqrt(2 * variance)) : 1;
}
