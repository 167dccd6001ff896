import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { race } from '../../src/api/race.ts';
import { evolve, readRuns, replay, resume } from '../../src/index.ts';
import { standingOf } from '../../src/lineage/study.ts';
import { roundsOf, standingsOf } from '../../src/search/race.ts';
import { scratch } from '../support/scratch.ts';

/** Grows its parent until it has as many joints as the instruction says. "Grow to 0" never writes a program. */
const grower = async ({ text }) => {
  const limit = Number(/Grow to (\d+)/.exec(text)?.[1] ?? 0);
  const parent = text.split('\n').at(-1);
  if (limit === 0) return 'No idea.';
  return parent.split('PROGN').length <= limit ? `PROGN(TURN_LEFT,${parent})` : parent;
};
const options = {
  model: 'custom:grower',
  start: 'small',
  steps: 20,
  retries: 0,
  instructions: [3, 99, 0, 14, 5, 1].map((limit) => `Grow to ${limit}.`),
};
const outcomeIn = (folder) => readRuns(folder).map((run) => [standingOf(run), run.candidates.length - 1]);

test('drops the weak early, ranks all, and writes the winner', async () => {
  const { out, verdict, runs } = await race({ ...options, temperature: 0.7, out: scratch() }, { models: { grower } });
  expect(outcomeIn(out).map(([{ rank, state }, steps]) => [rank, state, steps])).toEqual([
    [4, 'dropped', 8],
    [1, 'won', 20],
    [6, 'forfeited', 0],
    [2, 'dropped', 20],
    [3, 'dropped', 13],
    [5, 'dropped', 8],
  ]);
  expect(runs.every(({ status }) => status === 'complete')).toBe(true);
  expect(verdict).toMatch(/^Winner, after 70 model calls: #2 Grow to 99\./);
  expect(parse(readFileSync(join(out, 'winner.yaml'), 'utf8'))).toEqual({
    instruction: 'Grow to 99.',
    model: 'custom:grower',
    temperature: 0.7,
    retries: 0,
  });
  expect((await replay(out)).runs.map(({ steps }) => steps)).toEqual([8, 20, 0, 20, 13, 8]);
});

test.each([5, 41, 50, 69])(
  'capped at %i calls and resumed, it ends the same and pays nothing twice',
  async (maxCalls) => {
    const whole = await race({ ...options, out: scratch() }, { models: { grower } });
    const hooks = { models: { grower: vi.fn(grower) } };
    const { out, verdict } = await race({ ...options, maxCalls, out: scratch() }, hooks);
    expect(verdict).toMatch(/not decided/);
    expect(existsSync(join(out, 'winner.yaml'))).toBe(false);
    await resume(out, { maxCalls: 70 }, hooks);
    expect(outcomeIn(out)).toEqual(outcomeIn(whole.out));
    expect(hooks.models.grower).toHaveBeenCalledTimes(70);
    expect(existsSync(join(out, 'winner.yaml'))).toBe(true);
  },
);

test("evolve takes the winner's file, and mutates by its instruction", async () => {
  const { out } = await race({ ...options, out: scratch() }, { models: { grower } });
  const model = vi.fn(async ({ seed }) => `x0 + ${seed % 1000}`);
  const data = join(
    scratch({ 'a.csv': `x0,y\n${[...Array(20).keys()].map((x) => `${x},${x * x}`).join('\n')}` }),
    'a.csv',
  );
  const search = { task: join(out, 'winner.yaml'), data, target: 'y', population: 4, generations: 2, mutationRate: 1 };
  await evolve({ ...search, out: scratch() }, { models: { grower: model } });
  expect(model.mock.calls.filter(([{ text }]) => text.includes('\nGrow to 99. Reply in JSON'))).toHaveLength(4);
});

test('the winner keeps the exploring operator', async () => {
  const entrants = { model: ['custom:a', 'custom:b'], operator: 'explore', language: 'arithmetic', steps: 2 };
  const product = async () => 'x0 * x1 * x1';
  const { out } = await race({ ...entrants, out: scratch() }, { models: { a: product, b: product } });
  expect(parse(readFileSync(join(out, 'winner.yaml'), 'utf8'))).toMatchObject({ operator: 'explore' });
});

test('has no winner where every entrant forfeits', async () => {
  const { out, verdict } = await race({ ...options, instructions: ['A', 'B'], out: scratch() }, { models: { grower } });
  expect(verdict).toMatch(/no winner/);
  expect(existsSync(join(out, 'winner.yaml'))).toBe(false);
});

test.each([
  [{ instructions: ['Alone.'] }, /two entrants/],
  [{ start: ['small', 'large'] }, /must share/],
  [{ operator: ['llm', 'subtree'] }, /only models/],
])('refuses %j', async (change, message) => {
  await expect(race({ ...options, ...change, out: scratch() })).rejects.toThrow(message);
});

test('the rule ranks every entrant once, and reads no step that it did not ask for', () => {
  const chains = fc.array(fc.array(fc.boolean(), { minLength: 30, maxLength: 30 }), { minLength: 2, maxLength: 40 });
  fc.assert(
    fc.property(chains, fc.integer({ min: 1, max: 30 }), (all, steps) => {
      const rounds = roundsOf(all.length, steps);
      const { round, places } = standingsOf(
        all.map((finds) => ({ chains: [finds] })),
        rounds,
      );
      expect(round).toBe(rounds.length);
      expect(places.map(({ entrant }) => entrant).sort((a, b) => a - b)).toEqual([...all.keys()]);
      const asked = places.toSorted((a, b) => a.entrant - b.entrant);
      const cut = asked.map(({ entrant, steps }) => ({ chains: [all[entrant].slice(0, steps)] }));
      expect(standingsOf(cut, rounds)).toEqual({ round, places });
    }),
  );
});
