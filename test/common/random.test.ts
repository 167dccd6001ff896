import { expect, test } from 'vitest';
import { Random } from '../../src/common/random.ts';

const draws = (random) => Array.from({ length: 4 }, () => random.float()).join();

test('a seed repeats, and other seeds, streams and forks differ', () => {
  expect(draws(new Random(1))).toBe(draws(new Random(1)));
  const streams = [0, 1, -1, 2 ** 32, 2 ** 32 + 1].map((seed) => new Random(seed));
  streams.push(new Random(0, 1), new Random(1, 1), new Random(1).fork());
  expect(new Set(streams.map(draws)).size).toBe(streams.length);
});

test('the first draws of neighbouring seeds are evenly spread', () => {
  const counts = Array(10).fill(0);
  for (let seed = 0; seed < 10_000; seed++) counts[new Random(seed).below(10)]++;
  for (const count of counts) expect(Math.abs(count - 1000)).toBeLessThan(120);
});

test('a sample has no repeats and leaves its source alone', () => {
  const items = Object.freeze([1, 2, 3, 4, 5]);
  expect(new Set(new Random(1).sample(items, 3)).size).toBe(3);
  expect(new Random(1).sample(items, 9).sort()).toEqual(items);
});
