import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planChain } from '../../src/run/chain/plan.ts';
import { planEvolution } from '../../src/run/evolve/plan.ts';
import { replayRuns } from '../../src/run/replay.ts';
import { resumeRuns, startRuns } from '../../src/run/session.ts';
import { readRuns } from '../../src/store/reader.ts';
import { scratch } from '../support/scratch.ts';

async function started(plan, options, hooks = {}) {
  const out = join(scratch(), 'run');
  const { runs } = await startRuns(await plan({ out, ...options }, hooks), hooks);
  return { out, run: runs[0] };
}

test('a longer chain is the one that would have been run at that length', async () => {
  const { out } = await started(planChain, { operator: 'subtree', steps: 5 });
  const { run: whole } = await started(planChain, { operator: 'subtree', steps: 12 });
  const [run] = (await resumeRuns(out, { steps: 12 }, {})).runs;
  expect(run).toMatchObject({ status: 'complete', candidates: whole.candidates, settings: whole.settings });
  expect((await replayRuns(out, {})).runs[0].candidates).toEqual(whole.candidates);
});

test('a complete evolution gets more generations, and keeps what it had', async () => {
  const { out, run: short } = await started(planEvolution, { example: 'planets', population: 20, generations: 2 });
  await resumeRuns(out, { generations: 5 }, {});
  const [run] = (await replayRuns(out, {})).runs;
  expect(run).toMatchObject({ status: 'complete', settings: { generations: 5 } });
  const programs = short.candidates.map(({ program }) => ({ program }));
  expect(run.candidates.slice(0, programs.length)).toMatchObject(programs);
  expect(run.candidates.at(-1).generation).toBe(4);
});

test('a complete evolution of code pays only for the further iterations, under its caps', async () => {
  let calls = 0;
  const hooks = { models: { m: async () => `\`\`\`js\nexport const priority = () => ${++calls};\n\`\`\`` } };
  const folder = scratch({
    'p.js': 'export const priority = () => 0;',
    'e.js': 'export const evaluate = ({ priority }) => ({ score: priority() });',
  });
  const task = { program: join(folder, 'p.js'), evaluator: join(folder, 'e.js'), model: 'custom:m' };
  const { out } = await started(planEvolution, { ...task, iterations: 3, maxCalls: 5 }, hooks);
  expect((await resumeRuns(out, { iterations: 8 }, hooks)).runs[0].status).toBe('stopped');
  expect(calls).toBe(5);
  expect((await resumeRuns(out, { maxCalls: 99 }, hooks)).runs[0].status).toBe('complete');
  expect(calls).toBe(8);
});

test.each([
  [{ iterations: 9 }, 'iterations: this run is counted in steps.'],
  [{ steps: 4 }, 'steps: the run is already set to 5.'],
])('%j is refused, and changes nothing', async (lengths, message) => {
  const { out, run } = await started(planChain, { operator: 'subtree', steps: 5 });
  await expect(resumeRuns(out, lengths, {})).rejects.toThrow(message);
  expect(readRuns(out)).toMatchObject([{ status: 'complete', settings: run.settings }]);
});
