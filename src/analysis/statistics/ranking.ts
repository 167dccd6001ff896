import { meanOf, quantileOf } from '../statistics.ts';
import { bootstrapInterval, type Interval } from './bootstrap.ts';
import { leastP, mannWhitney, type RankTest } from './mann-whitney.ts';

/** How results are summed up, and which way is better. */
export interface Yardstick {
  readonly centre: 'mean' | 'median';
  readonly isLowerBetter?: boolean;
}

export interface Sample {
  readonly values: readonly number[];
}

export interface Place<Entrant> {
  readonly entrant: Entrant;
  /** From 1. Equal results share a rank. */
  readonly rank: number;
  /** The best and the worst rank that the tests leave open. */
  readonly ranks: Interval;
  readonly centre: number;
  readonly interval: Interval | null;
}

/** A test of the entrant that stands higher against another. `u` and `effect` count the first's wins. */
export interface Comparison<Entrant> extends RankTest {
  readonly first: Entrant;
  readonly second: Entrant;
  /** After Holm's correction over all pairs. */
  readonly adjustedP: number;
  /** `too few repeats`: not even results that do not overlap would be sure to show a difference. */
  readonly outcome: 'ahead' | 'behind' | 'not told apart' | 'too few repeats';
}

export interface Ranking<Entrant> {
  /** The best first. An entrant without values has no place. */
  readonly places: readonly Place<Entrant>[];
  readonly comparisons: readonly Comparison<Entrant>[];
  /** The fewest values each with which two entrants can be told apart, whatever the others do. */
  readonly repeatsNeeded: number;
}

export const ALPHA = 0.05;
/** Of more entrants, only the first few are tested against the rest. The correction still counts every pair. */
const MOST_TESTS = 2000;
const CENTRES = { mean: meanOf, median: (values: readonly number[]) => quantileOf(values, 0.5) };

/** Holm's step-down adjustment. Tests of the `family` that were not made count as p = 1. */
export function holm(ps: readonly number[], family = ps.length): number[] {
  const adjusted: number[] = [];
  let floor = 0;
  for (const [step, index] of [...ps.keys()].sort((a, b) => ps[a]! - ps[b]!).entries()) {
    floor = Math.max(floor, Math.min(1, (family - step) * ps[index]!));
    adjusted[index] = floor;
  }
  return adjusted;
}

export function rank<Entrant extends Sample>(entrants: readonly Entrant[], yardstick: Yardstick): Ranking<Entrant> {
  const [statistic, sign] = [CENTRES[yardstick.centre], yardstick.isLowerBetter ? -1 : 1];
  const ordered = entrants
    .filter(({ values }) => values.length > 0)
    .map((entrant) => {
      const merits = entrant.values.map((value) => sign * value).sort((a, b) => a - b);
      return { entrant, merits, centre: statistic(merits), mean: meanOf(merits) };
    })
    .sort((a, b) => b.centre - a.centre || b.mean - a.mean);
  const family = (ordered.length * (ordered.length - 1)) / 2;
  const tested = family <= MOST_TESTS ? ordered.length : Math.ceil(MOST_TESTS / ordered.length);
  const tests = ordered
    .slice(0, tested)
    .flatMap((one, index) =>
      ordered
        .slice(index + 1)
        .map((other) => ({ first: one.entrant, second: other.entrant, ...mannWhitney(one.merits, other.merits) })),
    );
  const adjusted = holm(
    tests.map(({ p }) => p),
    family,
  );
  const isTooFew = (n: number, m: number): boolean => family * leastP(n, m) > ALPHA;
  const [wins, losses] = [new Map<Entrant, number>(), new Map<Entrant, number>()];
  const comparisons = tests.map((test, index): Comparison<Entrant> => {
    const { first, second, effect } = test;
    const adjustedP = adjusted[index]!;
    if (adjustedP > ALPHA) {
      const outcome = isTooFew(first.values.length, second.values.length) ? 'too few repeats' : 'not told apart';
      return { ...test, adjustedP, outcome };
    }
    const [winner, loser] = effect > 0.5 ? [first, second] : [second, first];
    wins.set(winner, (wins.get(winner) ?? 0) + 1);
    losses.set(loser, (losses.get(loser) ?? 0) + 1);
    return { ...test, adjustedP, outcome: winner === first ? 'ahead' : 'behind' };
  });
  let repeatsNeeded = 2;
  while (isTooFew(repeatsNeeded, repeatsNeeded)) repeatsNeeded++;
  const places = ordered.map(
    ({ entrant, centre, mean }): Place<Entrant> => ({
      entrant,
      rank: 1 + ordered.findIndex((other) => other.centre === centre && other.mean === mean),
      ranks: [1 + (losses.get(entrant) ?? 0), ordered.length - (wins.get(entrant) ?? 0)],
      centre: sign * centre,
      interval: bootstrapInterval(entrant.values, statistic),
    }),
  );
  return { places, comparisons, repeatsNeeded };
}
