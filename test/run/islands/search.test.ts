import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { chain, evolve, replay } from '../../../src/index.ts';
import { ramify } from '../../support/cli.ts';
import { scratch } from '../../support/scratch.ts';
import { evolveWith, FILES, fence, increment, parentValue, program, rowsOf, serve } from './support.ts';

test('climbs to the target, and writes the best program', async () => {
  const { summary, out } = await evolveWith(increment, { iterations: 40, targetScore: 4 });
  expect(summary).toMatchObject({ status: 'complete', best: { score: 4, program: program(4) } });
  expect(summary.steps).toBeLessThan(40);
  expect(readFileSync(join(out, 'best/main.js'), 'utf8')).toBe(program(4));
});

test('evaluates a repeat no more, and a new best twice; patience ends the run', async () => {
  const { summary } = await evolveWith(() => fence(program(1)), { iterations: 40, patience: 5 });
  expect(summary).toMatchObject({ status: 'complete', steps: 6, evaluations: 3 });
});

test('a prompt shows other programs, the last failure, and the parent last', async () => {
  const replies = [program('1 + 1'), "console.log('clue');\nexport const value = NaN;\n", program(3)];
  const options = { iterations: 3, exploration: 0, crossover: 0 };
  const { prompts } = await evolveWith((_, count) => fence(replies[count - 1]), options);
  expect(prompts[2]).toMatchInlineSnapshot(`
    "You are improving a program so that it earns a higher score from an automatic evaluator. Keep the names and signatures that the evaluator calls.

    Answer with the new code in one code fence tagged javascript. Write out every line, changed or not.

    Another program from this search, for ideas (score 0):
    \`\`\`javascript
    export const value = 0;
    \`\`\`

    A recent attempt failed. Avoid its mistake.
    \`\`\`javascript
    console.log('clue');
    export const value = NaN;
    \`\`\`
    non-finite: The score is NaN.
    \`\`\`
    output: clue
    \`\`\`

    The current program (score 2):
    \`\`\`javascript
    export const value = 1 + 1;
    \`\`\`

    Change the current program so that it scores higher."
  `);
});

test('a broken evaluator stops the run before any call, and leaves nothing', async () => {
  const folder = scratch({ ...FILES, 'evaluate.js': 'export function evaluate() { throw new Error("no data"); }' });
  const provider = await serve(increment);
  const args = ['evolve', 'main.js', 'evaluate.js', '--model', 'compatible:m', '--base-url', provider.url, '-o', 'out'];
  expect(await ramify(folder, args)).toMatchObject({ code: 2, stderr: expect.stringContaining('no data') });
  expect([provider.requests.length, existsSync(join(folder, 'out'))]).toEqual([0, false]);
});

test('a start that is allowed to fail is repaired', async () => {
  const files = { 'main.js': program('NaN') };
  const { summary, prompts } = await evolveWith(
    () => fence(program(2)),
    { iterations: 1, allowFailingStart: true },
    files,
  );
  expect([summary.best.score, prompts[0]]).toEqual([2, expect.stringContaining('non-finite')]);
});

test('a model that gives nothing usable fails the run', async () => {
  const { summary } = await evolveWith(() => '', { iterations: 1000, retries: 0 });
  expect(summary).toMatchObject({ status: 'failed', calls: 20, reason: expect.stringContaining('in a row') });
});

test('asks models by weight, and repeats keep their own best', async () => {
  const models = [{ model: 'custom:main', weight: 4 }, 'custom:other', { model: 'custom:absent', weight: 0 }];
  const { runs, out } = await evolveWith(increment, { model: undefined, models, iterations: 50, repeats: 2 });
  const byOther = rowsOf(out).filter(({ model }) => model === 'custom:other').length;
  expect(byOther).toBeGreaterThan(8);
  expect(byOther).toBeLessThan(35);
  for (const [index, name] of ['best', 'best-1'].entries())
    expect(readFileSync(join(out, name, 'main.js'), 'utf8')).toBe(runs[index].best.program);
});

test('a killed run resumes without paying twice, and replays with no evaluator', async () => {
  const folder = scratch(FILES);
  let running = { process: undefined };
  const provider = await serve((prompt, _, index) => {
    if (index === 25) running.process.kill('SIGKILL');
    return {
      text: fence(`${program(parentValue(prompt) + (index % 5) - 1)}${'0;'.repeat(index % 4)}\n`),
      delay: (index * 7) % 30,
    };
  });
  const flags = ['--base-url', provider.url, '-i', 60, '--concurrency', 4, '--islands', 3, '--out', 'out'];
  running = ramify(folder, ['evolve', 'main.js', 'evaluate.js', '--model', 'compatible:m', ...flags]);
  await running;
  expect(existsSync(join(folder, 'out/best/main.js'))).toBe(true);
  const { json, stderr } = await ramify(folder, ['resume', 'out', '--json']);
  expect(stderr).not.toContain('stored candidates');
  expect(json.runs[0]).toMatchObject({ status: 'complete', steps: 60, calls: 60 });
  expect(provider.requests.length).toBeLessThanOrEqual(64);
  for (const name of ['evaluate.js', 'main.js', 'out/best', 'out/best.json'])
    rmSync(join(folder, name), { recursive: true });
  expect((await replay(join(folder, 'out'))).runs[0].best).toEqual(json.runs[0].best);
  expect(existsSync(join(folder, 'out/best'))).toBe(false);
});

test('starts from the programs of a checkpoint, scored afresh', async () => {
  const record = (id, value, claimed) =>
    JSON.stringify({ id, code: program(value), metrics: { combined_score: claimed } });
  const checkpoint = scratch({ 'programs/a.json': record('a', 7, 1), 'programs/b.json': record('b', 2, 99) });
  const { summary } = await evolveWith(() => fence(program(1)), { checkpoint, iterations: 2 });
  expect(summary).toMatchObject({ calls: 2, best: { score: 7 } });
});

test.each([
  ['bin-packing', fence('export function priority(size, space) {\n  return -space;\n}\n')],
  [
    'circle-packing',
    '<<<<<<< SEARCH\n        x = 0.1 + 0.12 * (i % 6)\n=======\n        x = 0.1 + 0.16 * (i % 6)\n>>>>>>> REPLACE',
  ],
  [
    'route-planning',
    'improve.py\n<<<<<<< SEARCH\n    for i in range(len(tour) - 3):\n=======\n    for i in list(range(len(tour) - 3)) * 9:\n>>>>>>> REPLACE',
  ],
])('the example %s rewards a better program', async (example, reply) => {
  const out = join(scratch(), 'out');
  await evolve({ example, model: 'custom:main', iterations: 1, out }, { models: { main: async () => reply } });
  const [start, child] = rowsOf(out);
  expect(child.score).toBeGreaterThan(start.score);
});

test('a chain takes its language from its start, and has no baseline', async () => {
  const folder = scratch({ 'solver.py': 'value = 0\n' });
  const main = async ({ text }) => fence(`value = ${parentValue(text) + 1}\n`, 'python');
  const options = { start: join(folder, 'solver.py'), model: 'custom:main', steps: 5, out: join(folder, 'out') };
  const [summary] = (await chain(options, { models: { main } })).runs;
  expect(summary).toMatchObject({ steps: 5, uniquePrograms: 6, uniqueSkeletons: 1, baseline: undefined });
  expect((await replay(options.out)).runs[0].steps).toBe(5);
  await expect(chain({ start: 'absent.py', language: 'python' })).rejects.toThrow('does not exist');
});

test("a task file's evaluator reaches the files beside a program in another folder", async () => {
  const folder = scratch({
    'src/main.js': 'export { value } from "./fixed.js";',
    'src/fixed.js': program(7),
    'check/evaluate.js': FILES['evaluate.js'],
    'task.yaml': 'program: src/main.js\nevaluator: check/evaluate.js\niterations: 0\nmodel: custom:main',
  });
  const { runs } = await evolve(
    { task: join(folder, 'task.yaml'), out: join(folder, 'out') },
    { models: { main: increment } },
  );
  expect(runs[0].best.score).toBe(7);
});
