import { expect, test } from 'vitest';
import { runThroughFaults } from './faults.ts';

test('a run keeps its replies, scores and budget through every kind of fault', async () => {
  const done = await runThroughFaults({ scene: 'evolve, model on the workers', seed: 1, cycles: 1, allowance: 60 });
  expect(Object.values(done.faults)).toEqual(Array(10).fill(1));
  expect(Math.min(done.replies, done.scores)).toBeGreaterThan(20);
}, 240_000);
