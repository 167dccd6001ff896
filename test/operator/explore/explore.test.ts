import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { uniform } from '../../../bench/explore/uniform.ts';
import { InputError } from '../../../src/common/errors.ts';
import { loadLanguage } from '../../../src/language/load.ts';
import { depthOf } from '../../../src/language/typed/tree.ts';
import { heritable } from '../../../src/lineage/heritable.ts';
import { partNotation } from '../../../src/operator/explore/parts.ts';
import { planChain } from '../../../src/run/chain/plan.ts';
import { planEvolution } from '../../../src/run/evolve/plan.ts';
import { replayRuns } from '../../../src/run/replay.ts';
import { resumeRuns, startRuns } from '../../../src/run/session.ts';
import { scratch } from '../../support/scratch.ts';

const gridworld = await loadLanguage('gridworld');
const TWO = { root: 'S', primitives: { A: { type: 'S' }, TWO: { type: 'S', args: ['S', 'S'] } } };
const FORMULAS = { example: 'planets', population: 6, generations: 6 };
const distinct = (run, key) => new Set(run.candidates.map(({ program }) => program[key])).size;
const operatorsIn = (records) => [...new Set(records.map(({ operator }) => operator))].sort();
/** Replies come in another order than their requests. */
const shuffled = async (prompt) => sleep(prompt.seed % 5).then(() => uniform(prompt));

async function explore(plan, options, model) {
  const out = join(scratch(), 'run');
  const [prompts, notices] = [[], []];
  const main = async (prompt) => prompts.push(prompt) && model(prompt);
  const hooks = { models: { main }, onNotice: ({ text }) => notices.push(text) };
  const { runs } = await startRuns(
    await plan({ model: 'custom:main', operator: 'explore', out, ...options }, hooks),
    hooks,
  );
  return { run: runs[0], out, prompts, notices, hooks };
}

describe('a chain', () => {
  test('finds a new skeleton at every step, within the depth limit', async () => {
    const { run } = await explore(planChain, { steps: 80 }, uniform);
    expect(distinct(run, 'skeleton')).toBe(81);
    expect(Math.max(...run.candidates.map(({ program }) => depthOf(gridworld.treeOf(program))))).toBe(4);
  });

  test('credits a part that stands elsewhere than it was asked for to the move', async () => {
    const always = () => 'Try NOT(IS_WALL(LEFT)).';
    const { run } = await explore(planChain, { steps: 30 }, always);
    expect(operatorsIn(run.candidates)).toEqual(['explore-moved', 'explore-replace', 'start']);
    const { run: unmoved } = await explore(planChain, { steps: 10, without: ['moving'] }, always);
    expect(operatorsIn(unmoved.candidates)).not.toContain('explore-moved');
    expect(unmoved.rejections.map(({ kind }) => kind)).toContain('type');
  });

  test('spares the larger subtrees, so that programs do not dwindle', async () => {
    const meanSize = async (without) => {
      const { run } = await explore(planChain, { steps: 60, without }, uniform);
      return run.candidates.reduce((sum, { program }) => sum + program.size, 0) / run.candidates.length;
    };
    expect(await meanSize([])).toBeGreaterThan(1.2 * (await meanSize(['sparing'])));
  });

  test('counts each refusal as a call, and takes a revisit on the last try', async () => {
    const { run } = await explore(planChain, { language: TWO, start: 'A', steps: 2, retries: 3 }, () => 'A');
    expect(run).toMatchObject({ status: 'complete', calls: { length: 8 }, rejections: { length: 6 } });
    expect(run.rejections[0].reason).toMatch(/already seen/);
  });

  test('shows the gap, and rules out what leads to a seen skeleton', async () => {
    const options = { language: TWO, start: 'TWO(A,A)', steps: 1, maxDepth: 2 };
    const { prompts } = await explore(planChain, options, () => 'TWO(A,A)');
    expect(prompts[0].text).toMatchInlineSnapshot(`
      "A program is one S, written as nested calls with commas between the arguments.
      S is one of:
      - A
      - TWO(S, S)

      Write a mutation of the current program.
      Fill the gap marked ???. Reply with only the code for the gap.

      Program: TWO(???,A)
      Gap: S
      Answer: TWO(A,A)

      Program: TWO(A,???)
      Gap: S, built with one of TWO, depth at most 1
      Answer:"
    `);
    expect(prompts[0].grammar).toMatchInlineSnapshot(`
      "root ::= " " part0
      part0 ::= "TWO(" type0-depth0 "," " "? type0-depth0 ")"
      type0-depth0 ::= "A""
    `);
  });

  test('takes no formula from a line that was cut off', async () => {
    const cutOff = () => ({ text: 'x0 * x1\nx1 * 777 + 12', finish: 'length' });
    const { run } = await explore(planChain, { language: 'arithmetic', start: 'x0 + x1', steps: 5 }, cutOff);
    expect(run.candidates).toHaveLength(6);
    expect(run.candidates.map(({ program }) => program.text).join()).not.toContain('777');
  });

  test('uses the whole parts of a reply that was cut off', async () => {
    const cutOff = () => ({ text: 'TWO(TWO(A,A),TWO(A', finish: 'length' });
    const { run } = await explore(planChain, { language: TWO, start: 'A', steps: 1 }, cutOff);
    expect(run.candidates[1].program.text).toBe('TWO(A,A)');
  });

  test.each(['arithmetic', 'examples/languages/thermostat.yaml'])('explores %s', async (language) => {
    const part = language === 'arithmetic' ? 'x0 * 2 + x1' : 'MEAN(INSIDE, 3.5)\nIF(OCCUPIED,HEAT,IDLE)\nHEAT\nOUTSIDE';
    const { run } = await explore(planChain, { language, steps: 5 }, () => part);
    expect(distinct(run, 'skeleton')).toBe(6);
  });

  test('refuses --without for another operator', () =>
    expect(planChain({ without: ['moving'] })).rejects.toThrow(InputError));
});

describe('a search', () => {
  test.each([
    [{}, 'explore'],
    [{ example: 'planets' }, 'llm-mutate'],
    [{ operator: 'llm' }, 'llm-mutate'],
    [{ method: 'llm-variation' }, 'llm-mutate'],
    [{ defaults: 'paper' }, 'llm-mutate'],
    [{ chaining: true }, 'llm-mutate'],
  ])('with a model and %j uses the prompt %s', async (options, name) => {
    const { runs } = await planEvolution({ example: 'forage', model: 'custom:main', ...options }, {});
    expect(runs[0].settings.method).toBe('llm-variation');
    expect(Object.keys(runs[0].plan.templates).filter((one) => /explore|mutate/.test(one))).toEqual([name]);
  });

  test.each([
    [{}, 'explore'],
    [{ editFormat: 'rewrite' }, 'llm'],
    [{ model: 'custom:main' }, 'llm'],
  ])('of code with %j uses the operator %s', async (options, operator) => {
    const { runs } = await planEvolution({ example: 'bin-packing', ...options }, {});
    expect(runs[0].settings.operator).toBe(operator);
  });

  test('gets several children from a call, and each names the request of that call', async () => {
    const { run } = await explore(planEvolution, FORMULAS, uniform);
    expect(run.candidates.length).toBeGreaterThan(1.5 * run.calls.length);
    const requests = new Set(run.calls.map(({ request }) => request));
    expect(run.candidates.every(({ request }) => requests.has(request))).toBe(true);
  });

  test('has each answer of a reply begin in another way', async () => {
    const { prompts } = await explore(planEvolution, { example: 'forage', population: 3, generations: 1 }, uniform);
    for (let seed = 0; seed < 20; seed++) {
      const lines = (await uniform({ ...prompts[0], seed })).trim().split('\n');
      expect(lines.map((line) => line.split('(')[0]).sort()).toEqual(['IF', 'PROGN', 'WHILE']);
    }
  });

  test('keeps every term of a fitted formula when it adds one', async () => {
    const { run } = await explore(planEvolution, { ...FORMULAS, generations: 10 }, uniform);
    const grown = run.candidates.filter(({ operator }) => /extend|scale/.test(operator));
    expect(operatorsIn(grown)).toEqual(['explore-extend', 'explore-scale']);
    for (const { program, parents } of grown)
      expect(program.text).toContain(heritable(run.candidates[parents[0]]).text);
  });

  test('takes no formula whose terms it has fitted before', async () => {
    const replies = ['a', '3 * a + 1'];
    const data = join(
      scratch({ 'data.csv': `a,y\n${Array.from({ length: 30 }, (_, a) => `${a},${a * a}`).join('\n')}` }),
      'data.csv',
    );
    const options = { data, target: 'y', population: 1, generations: 2, brood: 1, method: 'llm-sample' };
    const { run } = await explore(planEvolution, options, () => replies.shift() ?? '2 * a');
    expect(run.candidates).toHaveLength(1);
    expect(run.rejections[0].reason).toMatch(/already seen/);
  });

  test.each([
    ['formulas', FORMULAS, 7],
    ['code', { example: 'bin-packing', iterations: 18, concurrency: 4 }, 4],
  ])('of %s resumes and replays with concurrent requests', async (_, options, maxCalls) => {
    const { run, out, prompts, notices, hooks } = await explore(planEvolution, { ...options, maxCalls }, shuffled);
    expect(run.status).toBe('stopped');
    const [resumed] = (await resumeRuns(out, { maxCalls: 1000 }, hooks)).runs;
    expect(resumed).toMatchObject({ status: 'complete', calls: { length: prompts.length } });
    expect(notices.join()).not.toMatch(/goes on from/);
    expect((await replayRuns(out, {})).runs[0].candidates).toEqual(resumed.candidates);
  });
});

describe('reading parts', () => {
  const read = (reply) => partNotation(gridworld).read(reply).map(gridworld.notation.print);

  test.each([
    ['1. NO_OP\n2. NOT(IS_WALL(LEFT))', ['NO_OP', 'NOT(IS_WALL(LEFT))']],
    ['IF(IS_WALL(LEFT),\n  NO_OP,\n  TURN_LEFT)', ['IF(IS_WALL(LEFT),NO_OP,TURN_LEFT)']],
    ['Not NO_OP but:\n```\nTURN_LEFT\n```', ['TURN_LEFT']],
    ['IF(IS_WALL(LEFT),JUMP,???)', ['IS_WALL(LEFT)']],
    ['if it is not so', []],
  ])('%j', (reply, parts) => expect(read(reply)).toEqual(parts));

  test('gives only text that the reply holds', () => {
    const words = fc.array(
      fc.constantFrom('IF', 'NOT', 'PROGN', 'IS_WALL', 'LEFT', 'NO_OP', '(', '(', ')', ')', ',', '?'),
    );
    fc.assert(fc.property(words, (some) => read(some.join('')).every((part) => some.join('').includes(part))));
  });
});
