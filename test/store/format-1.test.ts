import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { report, resume } from '../../src/index.ts';
import { scratch } from '../support/scratch.ts';

// Both stores were written by ramify 0.1.0 with a stand-in model, and stopped at a cap. They must never be made anew.
const copyOf = (name) => scratch({ 'run.sqlite': readFileSync(new URL(`format-1/${name}.sqlite`, import.meta.url)) });
const hooks = { models: { m: async () => 'TURN_RIGHT' } };

test('a chain of format 1 opens whole, and goes on', async () => {
  const folder = copyOf('chain');
  const stopped = { status: 'stopped', steps: 3, calls: 4, uniquePrograms: 3, failures: { 'unknown-name': 1 } };
  expect((await report(folder)).runs).toMatchObject([stopped]);
  expect((await resume(folder, { maxCalls: 99 }, hooks)).runs).toMatchObject([
    { status: 'complete', steps: 5, calls: 6 },
  ]);
});

test('an evolution of format 1 opens whole, and goes on', async () => {
  const folder = copyOf('evolve');
  const best = { program: 'IF(IS_WALL(FORWARD),TURN_LEFT,MOVE_FORWARD)', score: 0.075 };
  expect((await report(folder)).runs).toMatchObject([{ status: 'stopped', steps: 6, calls: 6, evaluations: 4, best }]);
  expect((await resume(folder, { maxCalls: 99 }, hooks)).runs).toMatchObject([{ status: 'complete', best }]);
});
