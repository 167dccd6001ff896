import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { InputError, readRuns, replay, report, resume, study } from '../../src/index.ts';
import { cellOf } from '../../src/lineage/study.ts';
import { apportioned } from '../../src/run/study/shared-settings.ts';
import { ramify } from '../support/cli.ts';
import { startProvider } from '../support/provider.ts';
import { scratch } from '../support/scratch.ts';

const cellsIn = (folder) => [...new Map(readRuns(folder).map((run) => [cellOf(run)?.index, cellOf(run)])).values()];
const turning = { models: { a: async () => 'TURN_LEFT', b: async () => 'TURN_RIGHT' } };

async function serve(respond) {
  const provider = await startProvider(respond);
  onTestFinished(() => provider.close());
  return provider;
}

function fromFile(text, options = {}, hooks = turning, files = {}) {
  const folder = scratch({ 'study.yaml': text, ...files });
  return study({ file: join(folder, 'study.yaml'), out: join(folder, 'out'), ...options }, hooks);
}

describe('sweeping', () => {
  test('crosses lists with cells, and merges the cells that would run alike', async () => {
    const { out, runs } = await fromFile(
      'model: custom:a\ninstructions: lines.txt\nstart: [small, large]\nsteps: 2\nprice: [1, 2]\n' +
        'cells:\n  - operator: llm\n  - { operator: subtree, repeats: 3 }',
      {},
      turning,
      { 'lines.txt': '\uFEFF# Mine\r\nShrink it.\r\n\r\nGrow it. \r\nShrink it.\r\n' },
    );
    expect(cellsIn(out).map(({ label }) => label)).toEqual([
      '#1 Shrink it., start small',
      '#1 Shrink it., start large',
      '#2 Grow it., start small',
      '#2 Grow it., start large',
      'start small, subtree',
      'start large, subtree',
    ]);
    expect(cellsIn(out)[4].varied).toEqual({ start: 'small', operator: 'subtree' });
    expect(runs.map(({ seed }) => seed)).toEqual([1, 100_001, 1, 100_001, 1, 2, 3, 100_001, 100_002, 100_003]);
  });

  test("keeps each model's own limits and fallback, and lets a given option win over them", async () => {
    const text =
      'steps: 1\nmodel:\n  - { model: "custom:a", max-tokens: 99, fallback-model: "custom:b" }\n' +
      '  - { model: "custom:a", max-tokens: 77, temperature: 0 }\n  - { model: "custom:b", label: Bee }';
    const { out, runs } = await fromFile(text, { temperature: 0.5 });
    expect(runs.map(({ settings: s }) => [s.maxTokens, s.fallbackModel, s.temperature])).toEqual([
      [99, 'custom:b', 0.5],
      [77, undefined, 0.5],
      [1024, undefined, 0.5],
    ]);
    expect(cellsIn(out)[2].label).toBe('Bee');
  });

  test("a given model replaces the file's, with its fallback and its server's key", async () => {
    const text =
      'model: openai:x\nfallback-model: openai:y\nbase-url: http://127.0.0.1:1\napi-key-env: NO_SUCH\nsteps: 1';
    const { runs } = await fromFile(text, { model: 'custom:a' });
    expect(runs).toMatchObject([{ status: 'complete', settings: { model: 'custom:a' } }]);
  });

  test('sweeps an option whose value is a list only by a list of lists', async () => {
    const small = { command: 'evolve', example: 'sum-of-squares', generations: 2, dryRun: true };
    expect(await study({ ...small, functions: ['sin', 'cos'] })).toMatchObject({ cells: 1 });
    expect(await study({ ...small, functions: [['sin'], ['cos']] })).toMatchObject({ cells: 2 });
  });

  test.each([
    ['temprature: [0, 1]', /Did you mean temperature/],
    ['cels:\n  - steps: 1', /Did you mean cells/],
    ['command: evolve\nexample: forage\npopulaton: 5', /Did you mean population/],
    ['cells:\n  - stpes: 1', /Did you mean steps/],
    ['cells:\n  - lable: a', /Did you mean label/],
    ['example: forage\nmethod: [gp, random]', /add "command: evolve"/],
    ['operator: subtree\nseed: [1, 2]\nrepeats: 3', /seed 2 would run twice/],
    ['model: [openai:gpt-5-mini, anthropic:claude-haiku-4-5]\napi-key-env: MINE', /one key would go to them all/],
    ['steps: []', /list is empty/],
    ['max-calls: [1, 2]', /whole study/],
    ['cells:\n  - max-cost: 1', /whole study/],
    ['start: [small, hug]', /"hug" is not a valid/],
    ['operator: subtree\nsteps: [1, 2]\nrepeats: 5001', /limit is 10000/],
    [['seed', 'steps', 'retries'].map((key) => `${key}: [${[...Array(99).keys()]}]`).join('\n'), /limit is 10000/],
  ])('refuses %j, and writes nothing', async (text, message) => {
    const out = join(scratch(), 'out');
    const error = await fromFile(text, { out }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
    expect(existsSync(out)).toBe(false);
  });
});

describe('labels', () => {
  test('keep the lists that cross a labelled cell', async () => {
    const cells = 'cells:\n  - { steps: 1, label: Short }\n  - { steps: 2, temperature: 0, label: Cold }';
    const { out } = await fromFile(`model: custom:a\ntemperature: [0.5, 1]\n${cells}`);
    expect(cellsIn(out).map(({ label }) => label)).toEqual(['Short, temperature 0.5', 'Short, temperature 1', 'Cold']);
    await expect(report(out, { figure: true })).rejects.toThrow('Did you mean figures');
  });

  test('name files without the folder that they share', async () => {
    const table = `x,y\n${'1,2\n2,4\n'.repeat(5)}`;
    const text = 'command: evolve\ndata: [a.csv, b.csv]\ntarget: y\npopulation: 4\ngenerations: 1';
    const { out } = await fromFile(text, {}, {}, { 'a.csv': table, 'b.csv': `${table}3,6` });
    expect(cellsIn(out).map(({ label }) => label)).toEqual(['data a.csv', 'data b.csv']);
  });
});

describe('a setting that suits only some of the models', () => {
  const baseUrl = 'http://127.0.0.1:1/v1';

  test('the server and its key are for the model that has no other', async () => {
    const shared = { baseUrl, apiKeyEnv: 'MINE' };
    const models = [{ model: 'compatible:a' }, { model: 'openai:b' }, { model: 'local' }];
    const given = (some) =>
      apportioned(
        shared,
        some.map((model) => ({ ...shared, ...model })),
      );
    expect(await given(models)).toEqual([{ ...shared, ...models[0] }, models[1], models[2]]);
    expect(await given(models.slice(1))).toEqual([{ ...shared, ...models[1] }, models[2]]);
  });

  test('a model on a server can be compared with one that is not', async () => {
    const { url } = await serve(() => 'TURN_LEFT');
    const { runs } = await fromFile('model: [compatible:a, custom:b]\nsteps: 1', { baseUrl: url });
    expect(runs.map(({ status }) => status)).toEqual(['complete', 'complete']);
  });

  test('the price of an unlisted model does not replace a listed one', async () => {
    const options = { model: ['compatible:a', 'openai:gpt-5-mini'], baseUrl, price: [0, 0], dryRun: true };
    const { models, maxCost } = await study(options);
    expect([models[0].cost, models[1].cost > 0, maxCost]).toEqual([0, true, 5]);
  });
});

describe('running', () => {
  test('shares one budget evenly', async () => {
    // A model that never waits on the event loop would spend the budget while a run that has yielded to it stands by.
    const waiting = () => setImmediate('TURN_LEFT');
    const file = 'model: [custom:a, custom:b]\nrepeats: 5\nmax-calls: 40\nconcurrency: 3';
    const { runs } = await fromFile(file, {}, { models: { a: waiting, b: waiting } });
    expect(runs.reduce((sum, { calls }) => sum + calls, 0)).toBe(40);
    for (const { calls } of runs) expect(Math.abs(calls - 4)).toBeLessThanOrEqual(1);
  });

  test('goes on past a failed cell, which a resume finishes', async () => {
    let isDown = true;
    const { url, requests } = await serve((_, { body }) =>
      isDown && body.model === 'b' ? { status: 401 } : 'TURN_LEFT',
    );
    const first = await fromFile('model: [compatible:a, compatible:b]\nsteps: 3', { baseUrl: url });
    expect(first.runs.map(({ status }) => status)).toEqual(['complete', 'failed']);
    isDown = false;
    expect((await resume(first.out)).runs.map(({ steps }) => steps)).toEqual([3, 3]);
    expect(requests.filter(({ body }) => body.model === 'a')).toHaveLength(3);
  });
});

describe('instructions', () => {
  test('are paraphrased under the cap, once, and then swept', async () => {
    let batch = 0;
    const model = vi.fn(async ({ text }) =>
      text.includes('other instructions')
        ? `Here they are:\n1. "Vary it."\n2. Change ${++batch} "parts" of $& it.\n- Alter ${batch} parts.`
        : 'TURN_LEFT',
    );
    const hooks = { models: { a: model } };
    const first = await fromFile(
      'model: custom:a\ninstruction: Vary it.\nparaphrases: 3\nsteps: 2\nmax-calls: 1',
      {},
      hooks,
    );
    expect(first.runs).toMatchObject([{ status: 'stopped', calls: 1 }]);
    const { runs } = await resume(first.out, { maxCalls: 10 }, hooks);
    expect(runs.slice(1).map(({ settings, steps }) => [settings.instruction, steps])).toEqual([
      ['Vary it.', 2],
      ['Change 1 "parts" of $& it.', 2],
      ['Alter 1 parts.', 2],
      ['Change 2 "parts" of $& it.', 2],
    ]);
    expect(cellsIn(first.out).at(-2).label).toBe('#3 Alter 1 parts.');
    expect(model).toHaveBeenCalledTimes(10);
    expect((await replay(first.out)).runs).toHaveLength(5);
  });

  test('are picked from an earlier study by their roles', async () => {
    const nested = (depth, leaf) => (depth === 0 ? leaf : `PROGN(TURN_LEFT,${nested(depth - 1, leaf)})`);
    const leaves = ['TURN_LEFT', 'TURN_RIGHT', 'MOVE_FORWARD'];
    const replies = {
      Wide: (step) => nested(step + 1, 'NO_OP'),
      Flat: (step) => leaves[step % 3],
      Stuck: () => nested(1, 'NO_OP'),
      Middling: (step) => nested(1 + (step % 3), 'NO_OP'),
      Fair: (step) => nested(1 + (step % 4), 'NO_OP'),
    };
    const steps = {};
    const model = async ({ text }) => {
      const name = Object.keys(replies).find((key) => text.includes(key));
      steps[name] = (steps[name] ?? -1) + 1;
      return replies[name](steps[name]);
    };
    const options = { model: 'custom:a', start: 'small', steps: 6 };
    const hooks = { models: { a: model } };
    const earlier = await study({ ...options, instructions: Object.keys(replies), out: scratch() }, hooks);
    const later = await study(
      { ...options, file: 'intrinsic-variability', instructions: earlier.out, repeats: 1, out: scratch() },
      hooks,
    );
    expect(cellsIn(later.out).map(({ label }) => label)).toEqual([
      'max: Wide',
      'median: Middling',
      'prog-min: Stuck',
      'skel-min: Flat',
    ]);
  });
});

describe('a dry run', () => {
  test.each([
    ['prompt-sensitivity', { cells: 153, runs: 300, calls: 45_000 }],
    ['intrinsic-variability', { cells: 4, runs: 120, calls: 36_000 }],
    ['model-sensitivity', { cells: 28, runs: 28, calls: 8400, cost: expect.any(Number) }],
    ['llm-gp', { cells: 5, runs: 150 }],
  ])("of %s has the paper's size", async (file, size) => {
    expect(await study({ file, dryRun: true })).toMatchObject(size);
  });

  test('needs no key and writes nothing', async () => {
    const folder = scratch();
    const args = ['study', 'intrinsic-variability', '--model', 'openai:gpt-5-mini', '--dry-run'];
    const { code, stdout } = await ramify(folder, args);
    expect(code).toBe(0);
    expect(stdout).toMatch(/Model calls: 36,000.*Estimated cost: \$\d+.*cap of \$5/s);
    expect(readdirSync(folder)).toEqual([]);
  });

  test('foretells the calls and, roughly, the cost of the real run', async () => {
    const { url } = await serve((prompt) => prompt.split('\n').at(-1));
    const options = { model: 'compatible:a', baseUrl: url, price: [1, 4], steps: 5, start: ['medium', 'large'] };
    const foretold = await study({ ...options, dryRun: true });
    const { runs } = await study({ ...options, out: scratch() });
    expect(foretold.calls).toBe(runs[0].calls + runs[1].calls);
    expect(foretold.cost / (runs[0].cost + runs[1].cost)).toBeCloseTo(1, 0);
  });
});
