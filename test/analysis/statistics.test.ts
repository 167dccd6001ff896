import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bootstrapInterval } from '../../src/analysis/statistics/bootstrap.ts';
import { mannWhitney } from '../../src/analysis/statistics/mann-whitney.ts';
import { holm, rank } from '../../src/analysis/statistics/ranking.ts';
import { meanOf } from '../../src/analysis/statistics.ts';

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

// From SciPy 1.17.1's mannwhitneyu: over all permutations for the first three, and asymptotic for the others.
test.each([
  [[1, 2, 3], [4, 5, 6], 0, 0.1, true],
  [[19, 22, 16, 29, 24], [20, 11, 17, 12], 17, 0.1111111111111111, true],
  [[3, 3, 4, 7, 7, 9], [1, 3, 3, 4, 4], 23, 0.18181818181818182, true],
  [times(30, (i) => i % 7), times(30, (i) => (i % 9) + 1), 272, 0.008236698339101773, false],
  [times(60, (i) => i % 7), times(50, (i) => i % 9), 1208, 0.07778303533901786, false],
])('the Mann-Whitney test agrees with SciPy, case %#', (first, second, u, p, isExact) => {
  const effect = u / (first.length * second.length);
  expect(mannWhitney(first, second)).toEqual({ u, effect, p: expect.closeTo(p, 7), isExact });
});

test('the order of two samples does not change p, and equal samples give 1', () => {
  const sample = fc.array(fc.nat(5), { minLength: 1, maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(sample, sample, (a, b) => {
      expect(mannWhitney(a, b).p).toBeCloseTo(mannWhitney(b, a).p, 10);
      expect(mannWhitney(a, a)).toMatchObject({ effect: 0.5, p: 1 });
    }),
    { numRuns: 30 },
  );
});

test('a bootstrap interval is near SciPy’s, and does not depend on the order of the values', () => {
  const values = [43, 29, 67, 12, 8, 150, 33, 21, 9, 54, 17, 88];
  const [low, high] = bootstrapInterval(values, meanOf);
  // SciPy's percentile interval from 200,000 resamples.
  expect(Math.abs(low - 24.42)).toBeLessThan(1.5);
  expect(Math.abs(high - 68.83)).toBeLessThan(1.5);
  expect(bootstrapInterval(values.toReversed(), meanOf)).toEqual([low, high]);
  expect(bootstrapInterval([1, 2], meanOf)).toBeNull();
});

test('Holm’s correction steps down, and counts tests that were not made', () => {
  expect(holm([0.01, 0.04, 0.03, 0.005])).toEqual([0.03, 0.06, 0.06, 0.02]);
  expect(holm([0.01, 0.5], 10)).toEqual([0.1, 1]);
});

test('a ranking tells a difference from none, and both from too few repeats', () => {
  const entrants = (count) => [0, 100, 101].map((from) => ({ values: times(count, (i) => from + i) }));
  const { places, comparisons } = rank([...entrants(8), { values: [] }], { centre: 'mean' });
  expect(places.map(({ centre, ranks }) => [centre, ...ranks])).toEqual([
    [104.5, 1, 2],
    [103.5, 1, 2],
    [3.5, 3, 3],
  ]);
  expect(comparisons.map(({ outcome }) => outcome)).toEqual(['not told apart', 'ahead', 'ahead']);

  const few = rank(entrants(4), { centre: 'median', isLowerBetter: true });
  expect(few.places[0]).toMatchObject({ centre: 1.5, ranks: [1, 3] });
  expect(new Set(few.comparisons.map(({ outcome }) => outcome))).toEqual(new Set(['too few repeats']));
  expect(few.repeatsNeeded).toBe(5);
});

test('a mean that one outlier lifts is not called a lead', () => {
  const entrants = [{ values: [...times(11, (i) => i), 9000] }, { values: times(12, (i) => 50 + i) }];
  expect(rank(entrants, { centre: 'mean' }).comparisons[0].outcome).toBe('behind');
});
