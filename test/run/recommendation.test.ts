import { join } from 'node:path';
import { expect, test } from 'vitest';
import { evolve } from '../../src/index.ts';
import { scratch } from '../support/scratch.ts';

const run = (options) => evolve({ ...options, out: join(scratch(), 'run') });

test("on noisy orbits the verdict leads with Kepler's law, not with the closest fit", async () => {
  const { verdict, runs } = await run({ example: 'planets' });
  expect(runs[0].recommended.metrics.heldOutR2).toBeGreaterThan(0.9999);
  expect(verdict).toMatch(/Formula: [\d. *]*Distance \* sqrt\(Distance\)\n/);
});

test('a smaller formula is not recommended where it is clearly worse', async () => {
  const { runs } = await run({ example: 'sum-of-squares', repeats: 8 });
  const ratios = runs.map(({ best, recommended = best }) => recommended.metrics.testMse / best.metrics.testMse || 1);
  expect(Math.max(...ratios)).toBeLessThanOrEqual(1.25);
});
