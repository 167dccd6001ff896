import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { audit, measure, readRuns, report, resume } from '../../src/index.ts';
import { scratch } from '../support/scratch.ts';

// Each store was written in its format, with a stand-in model or none. They must never be made anew.
const copyOf = (name) => scratch({ 'run.sqlite': readFileSync(new URL(`${name}.sqlite`, import.meta.url)) });
const hooks = { models: { m: async () => 'TURN_RIGHT' } };

test.each([1, 2])('a chain of format %i opens whole, and goes on', async (format) => {
  const folder = copyOf(`format-${format}/chain`);
  const stopped = {
    status: 'stopped',
    steps: 3,
    calls: 4,
    uniquePrograms: format === 1 ? 3 : 4,
    failures: { 'unknown-name': 1 },
  };
  expect((await report(folder)).runs).toMatchObject([stopped]);
  expect((await resume(folder, { maxCalls: 99 }, hooks)).runs).toMatchObject([
    { status: 'complete', steps: 5, calls: 6 },
  ]);
});

test('an evolution of format 1 opens whole, and goes on', async () => {
  const folder = copyOf('format-1/evolve');
  const best = { program: 'IF(IS_WALL(FORWARD),TURN_LEFT,MOVE_FORWARD)', score: 0.075 };
  expect((await report(folder)).runs).toMatchObject([{ status: 'stopped', steps: 6, calls: 6, evaluations: 4, best }]);
  expect((await resume(folder, { maxCalls: 99 }, hooks)).runs).toMatchObject([{ status: 'complete', best }]);
});

test('an evolution of format 2, whose rows are batches, opens whole and goes on', async () => {
  const folder = copyOf('format-2/evolve');
  const whole = { status: 'complete', steps: 28, evaluations: 26, best: { score: 0.05875 } };
  expect((await report(folder)).runs).toMatchObject([whole]);
  expect((await resume(folder, { generations: 4 })).runs[0].steps).toBeGreaterThan(28);
});

test('a stored run is measured in its own language, and an audit of it points to its report', async () => {
  const folder = copyOf('format-2/chain');
  expect(await measure(readRuns(folder)[0])).toMatchObject({ uniquePrograms: 4 });
  await expect(audit([folder])).rejects.toThrow('ramify report');
});
