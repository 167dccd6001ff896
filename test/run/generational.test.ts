import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, test } from 'vitest';
import { AskTellSearch, definePrimitives, defineProblem, InputError } from '../../src/index.ts';
import { NO_ESTIMATE } from '../../src/lineage/notes.ts';
import { splitRows } from '../../src/problem/regression/rows.ts';
import { parseTable } from '../../src/problem/regression/table.ts';
import { planEvolution } from '../../src/run/evolve/plan.ts';
import { restoredTable, storedTable } from '../../src/run/generational/stored-table.ts';
import { replayRuns } from '../../src/run/replay.ts';
import { resumeRuns, startRuns } from '../../src/run/session.ts';
import { scratch } from '../support/scratch.ts';

const PAPER = { example: 'sum-of-squares', generations: 4 };
const ALL_BY_MODEL = { ...PAPER, method: 'llm-gp', operators: { execute: 'llm', fitness: 'llm' } };
const tableOf = (value, count = 60) =>
  [
    'a,b,y',
    ...Array.from({ length: count }, (_, row) => [1001 + row, (row * 7) % 11]).map(([a, b]) => [a, b, value(a, b)]),
  ].join('\n');
const dataFile = (text) => join(scratch({ 'data.csv': text }), 'data.csv');
const populations = ({ censuses }) => censuses.filter(({ of }) => of === 'population').map(({ members }) => members);
const operatorsIn = (records) => [...new Set(records.map(({ operator }) => operator))].sort();

/** Answers every question validly, after a delay that shuffles the order of replies. */
async function able({ text, schema, seed }) {
  const variable = /Variables: (\w+)/.exec(text)?.[1];
  await sleep(seed % 3);
  const program = `${variable} * ${variable} + ${seed % 50}`;
  const ones = Array(Number(/(\d+) (?:parents|places|in all)/.exec(text)?.[1] ?? 1)).fill(1);
  const answers = {
    program,
    programs: [program, `${program} + 1`],
    choices: ones,
    outputs: ones,
    score: -7,
    text: 'Square it.',
  };
  const [key] = schema.required;
  return JSON.stringify({ [key]: answers[key] });
}

async function run(options, model, more = {}) {
  const out = join(scratch(), 'run');
  const [prompts, notices] = [[], []];
  const main = async (prompt) => prompts.push(prompt) && model(prompt);
  const hooks = { models: { main }, onNotice: ({ text }) => notices.push(text), ...more };
  const { runs } = await startRuns(
    await planEvolution({ ...(model && { model: 'custom:main' }), out, ...options }, hooks),
    hooks,
  );
  return { ...runs[0], out, hooks, prompts, notices };
}

describe('the methods', () => {
  test.each([
    ['random', []],
    ['gp', []],
    ['llm-sample', ['initialise']],
    ['llm-variation', ['crossover', 'initialise', 'mutate']],
    ['llm-gp', ['crossover', 'initialise', 'mutate', 'pick', 'replace', 'select']],
  ])('%s asks the model for %j, and replays', async (method, asked) => {
    const result = await run({ ...PAPER, method }, able);
    expect(result).toMatchObject({ status: 'complete', fallbacks: [], rejections: [] });
    expect(operatorsIn(result.calls)).toEqual(asked.map((name) => `llm-${name}`));
    expect(populations(result).map(({ length }) => length)).toEqual([10, 10, 10, 10]);
    expect(populations(result).at(-1)).toContain(result.censuses.at(-1).members[0]);
    expect(result.notes.regression.rows).toEqual({ train: asked.length > 0 ? 10 : 67, test: 29, heldOut: 25 });
    await replayRuns(result.out, {});
  });

  test('an odd population gets exactly as many children, and a parent passed on is no new candidate', async () => {
    const options = { ...PAPER, method: 'llm-variation', population: 7, mutationRate: 0 };
    expect((await run({ ...options, crossoverRate: 1 }, able)).candidates).toHaveLength(28);
    expect((await run({ ...options, crossoverRate: 0 }, able)).candidates).toHaveLength(7);
  });

  test('a pair does not wait for the crossover of another', async () => {
    let release: () => void;
    const mutationSeen = new Promise<void>((resolve) => {
      release = resolve;
    });
    let crossings = 0;
    const options = { ...PAPER, method: 'llm-variation', generations: 2, crossoverRate: 1, mutationRate: 1 };
    const { status } = await run(options, async (prompt) => {
      if (prompt.text.includes('Mutate')) release();
      if (prompt.text.includes('Cross') && crossings++ === 0) await mutationSeen;
      return able(prompt);
    });
    expect(status).toBe('complete');
  });

  test('gp finds a polynomial in a table', async () => {
    const data = dataFile(tableOf((a, b) => 2.5 * a * b - 3 * b * b));
    const { notes } = await run({ data, target: 'y', population: 100, generations: 10 });
    expect(notes.best).toMatchObject({ score: 0, metrics: { testMse: 0, heldOutMse: 0 } });
    expect(notes.regression.front.at(-1).program).toBe(notes.best.program);
  });

  test('an evolved forager beats random ones on unseen maps', async () => {
    const { forage } = (await run({ example: 'forage', population: 100, generations: 15 })).notes;
    expect(forage.heldOutScore).toBeGreaterThan(Math.max(0.1, forage.random.bestHeldOutScore));
  });
});

describe('model-backed operators', () => {
  test('selection follows the estimate, and the best is by true score', async () => {
    const { candidates, notes, calls } = await run({ ...PAPER, method: 'gp', operators: { fitness: 'llm' } }, able);
    const scored = candidates.filter(({ evaluation }) => evaluation);
    expect(new Set(scored.map(({ estimate }) => estimate))).toEqual(new Set([-7]));
    expect(notes.best.score).toBe(Math.max(...scored.map(({ evaluation }) => evaluation.score)));
    expect(calls).toHaveLength(new Set(scored.map((one) => (one.evaluation.refined ?? one.program).text)).size);
  });

  test('each falls back without a repair, and is counted', async () => {
    const result = await run({ ...ALL_BY_MODEL, generations: 2, mutationRate: 1 }, (prompt) =>
      prompt.text.includes('invention') ? able(prompt) : 'I like turtles.',
    );
    expect(operatorsIn(result.fallbacks)).toEqual(
      ['crossover', 'execute', 'mutate', 'pick', 'replace', 'select'].map((name) => `llm-${name}`),
    );
    expect(result.fallbacks).toHaveLength(result.calls.length - 10);
    expect(result.candidates.map(({ estimate }) => estimate)).toEqual(Array(10).fill(NO_ESTIMATE));
  });

  test.each([{ method: 'llm-gp', population: 500 }, { operators: { mutate: 'llm' } }])(
    'nonsense ends a run of %j soon',
    async (options) => {
      const { status, reason, calls } = await run({ ...PAPER, generations: 100, ...options }, () => 'I like turtles.');
      expect([status, reason]).toEqual(['failed', expect.stringMatching(/custom:main gave no usable answer/)]);
      expect(calls.length).toBeLessThan(50);
    },
  );

  test('test and held-out rows reach neither a prompt nor the search', async () => {
    const table = tableOf((a, b) => a + b);
    const { train } = splitRows(parseTable(table, { target: 'y' }), 1);
    const isTraining = (a) => train.columns[0].includes(a);
    const options = {
      ...ALL_BY_MODEL,
      example: undefined,
      target: 'y',
      population: 4,
      chaining: true,
      summarise: true,
    };
    const [plain, altered] = await Promise.all(
      [table, tableOf((a, b) => (isTraining(a) ? a + b : -5))].map((text) =>
        run({ ...options, data: dataFile(text) }, able),
      ),
    );
    const texts = ({ prompts }) => prompts.map(({ text }) => text).sort();
    const scores = ({ candidates }) => candidates.map(({ evaluation }) => evaluation?.score).sort();
    expect([texts(altered), scores(altered)]).toEqual([texts(plain), scores(plain)]);
    const shown = texts(plain)
      .join('\n')
      .match(/(?<=^|a=)10\d\d(?=,)/gm)
      .map(Number);
    expect(shown.filter((a) => !isTraining(a))).toEqual([]);
    expect(altered.notes.best.metrics.heldOutMse).not.toBe(plain.notes.best.metrics.heldOutMse);
  });

  test('chaining, summaries, shots and the temperature schedule shape the prompts', async () => {
    const options = {
      ...PAPER,
      method: 'llm-variation',
      population: 2,
      generations: 2,
      crossoverRate: 1,
      mutationRate: 0,
    };
    const { prompts } = await run(
      { ...options, chaining: true, summarise: true, shots: 0, finalTemperature: 0.2 },
      able,
    );
    expect(prompts.map(({ temperature }) => temperature)).toEqual([0.8, 0.8, 0.2, 0.2, 0.2, 0.2]);
    expect(prompts.at(-1).text).toMatch(
      /\n\n(Parent: [^(\n]+\nWhat it does: Square it.\n){2}Follow this plan: Square it.$/,
    );
    const fewShot = await run({ ...options, population: 10 }, able);
    expect(fewShot.prompts.at(-1).text.match(/Another member/g)).toHaveLength(2);
  });

  test('a small context gets a shorter wording, and one too small gets nothing', async () => {
    const options = { ...PAPER, operators: { select: 'llm' }, generations: 2, maxTokens: 50 };
    const short = await run({ ...options, contextTokens: 280 }, able);
    expect(short.prompts[0].text).toMatch(/^1\. score [^:\n]+$/m);
    const none = await run({ ...options, contextTokens: 20 }, able);
    expect(none).toMatchObject({ status: 'complete', prompts: [], fallbacks: [{ cause: 'prompt-too-long' }] });
  });
});

describe('resuming', () => {
  test('needs no data file, and pays for nothing twice', async () => {
    const data = dataFile(tableOf((a, b) => a + b));
    const options = { ...ALL_BY_MODEL, example: undefined, data, target: 'y', population: 6 };
    const whole = await run(options, able);
    const part = await run({ ...options, maxCalls: 15 }, able);
    expect(part.status).toBe('stopped');
    writeFileSync(data, '');
    const { runs } = await resumeRuns(part.out, { maxCalls: 1000 }, part.hooks);
    expect(runs[0].status).toBe('complete');
    expect(part.prompts).toHaveLength(whole.prompts.length);
    await replayRuns(part.out, {});
  });

  test('goes on from stored candidates where the journal does not fit', async () => {
    const { out, hooks } = await run({ ...PAPER, method: 'llm-variation', maxCalls: 16 }, able);
    const database = new DatabaseSync(join(out, 'run.sqlite'));
    database.exec(
      `UPDATE events SET body = replace(body, '"mutationRate":0.2', '"mutationRate":1') WHERE type = 'header'`,
    );
    database.close();
    const [resumed] = (await resumeRuns(out, { maxCalls: 1000 }, hooks)).runs;
    expect(resumed.censuses.at(-1)).toMatchObject({ of: 'pick', generation: 3 });
    expect(resumed.calls.filter(({ operator }) => operator === 'llm-initialise')).toHaveLength(10);
  });

  test('reads a large table once, and refuses on a resume one that has changed', () => {
    const data = dataFile(tableOf((a) => a));
    const stored = storedTable(
      parseTable(
        tableOf((a) => a),
        { target: 'y' },
      ),
      data,
      { target: 'y' },
      10_000,
    );
    const resumed = JSON.parse(JSON.stringify(stored));
    expect(restoredTable(resumed).target).toHaveLength(60);
    writeFileSync(
      data,
      tableOf((a) => a + 1),
    );
    expect(restoredTable(stored).target).toHaveLength(60);
    expect(() => restoredTable(resumed)).toThrow(/has changed/);
  });
});

describe('options', () => {
  test.each([
    [{ example: 'forage', target: 'y' }, /target: this does not apply to foraging/],
    [{ ...PAPER, maps: 3 }, /maps: this does not apply/],
    [{ data: 'examples/planets/data.csv' }, /--target COLUMN. Its columns are/],
    [{ ...PAPER, operators: { mutation: 'llm' } }, /Did you mean mutate/],
    [{ ...PAPER, elites: 11 }, /more than the population/],
  ])('refuses %j', (options, message) => expect(run(options)).rejects.toThrow(message));

  test('names those that the method has no use for', async () => {
    const { notices } = await run({ ...PAPER, method: 'random', mutationRate: 0.5, temperature: 1 });
    expect(notices).toEqual(['Method random makes no use of: mutation-rate, temperature.']);
  });
});

describe('your own problem', () => {
  const arithmetic = {
    inputs: { x: 'number' },
    returns: 'number',
    primitives: { 'add(number, number): number': (a, b) => a + b, 'times(number, number): number': (a, b) => a * b },
  };
  const fitness = (program) => -[2, 3, 5].reduce((sum, x) => sum + Math.abs(program({ x }) - x * x * x - x), 0);
  const size = { population: 40, generations: 8 };

  test.each([fitness, async (program) => fitness(program)])(
    'is solved, and replays with the problem',
    async (given) => {
      const problem = defineProblem({ ...arithmetic, fitness: given });
      const { notes, out } = await run(size, undefined, { problem });
      expect(problem.compile(notes.best.program)({ x: 10 })).toBe(1010);
      await replayRuns(out, { problem });
      await expect(replayRuns(out, {})).rejects.toThrow(/hooks.problem/);
    },
  );

  test.each([
    [() => Number.NaN, 'non-finite'],
    [() => JSON.parse('?'), 'crash'],
    [async () => JSON.parse('?'), 'crash'],
    [() => undefined, 'no-score'],
  ])('a fitness that never works fails the run', async (given, kind) => {
    const { reason, candidates } = await run(size, undefined, {
      problem: defineProblem({ ...arithmetic, fitness: given }),
    });
    expect([candidates[0].evaluation.kind, reason]).toEqual([
      kind,
      expect.stringMatching(/^No program could be scored/),
    ]);
  });

  test('ask and tell hands out each program once, and takes scores in any order', () => {
    const search = new AskTellSearch(definePrimitives(arithmetic), size);
    const asked = [];
    while (!search.ending)
      for (const trial of search.ask().toReversed()) {
        asked.push(trial.program);
        search.tell(trial, fitness(trial.run));
      }
    expect(new Set(asked).size).toBe(asked.length);
    expect([search.best.score, search.best.run({ x: 10 })]).toEqual([0, 1010]);
    expect(() => search.tell(search.best, 1)).toThrow(InputError);
  });
});
