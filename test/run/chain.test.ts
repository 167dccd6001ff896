import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, test } from 'vitest';
import { chain, exportRun, InputError, readRuns, replay, resume } from '../../src/index.ts';
import { scratch } from '../support/scratch.ts';

const parentIn = ({ text }) => text.split('\n').at(-1);
const flip = (prompt) => (parentIn(prompt) === 'TURN_LEFT' ? 'TURN_RIGHT' : 'TURN_LEFT');
const rowsOf = (out) => [...exportRun(out)].map((line) => JSON.parse(line));

/** A model that gives these replies in turn, and then the last for ever. */
function scripted(...replies) {
  const prompts = [];
  const model = async (prompt) => {
    const reply = replies[Math.min(prompts.push(prompt.text), replies.length) - 1];
    return typeof reply === 'function' ? reply(prompt) : reply;
  };
  return Object.assign(model, { prompts });
}

async function run(options, models) {
  const out = join(scratch(), 'run');
  const result = await chain({ model: 'custom:main', start: 'small', out, ...options }, { models });
  return { ...result, summary: result.runs[0] };
}

function alterStore(out, sql) {
  const database = new DatabaseSync(join(out, 'run.sqlite'));
  database.exec(sql);
  database.close();
}

describe('the operator', () => {
  test('walks into a 2-cycle, and the verdict and the report say so', async () => {
    const { summary, verdict, report } = await run({ steps: 40 }, { main: scripted(flip) });
    expect(summary).toMatchObject({ status: 'complete', steps: 40, calls: 40, uniquePrograms: 3, uniqueSkeletons: 1 });
    expect(summary.baseline.uniqueSkeletons).toBeGreaterThan(10);
    expect(verdict).toMatch(/2-cycle/);
    expect(readFileSync(report, 'utf8')).toContain('<svg');
  });

  test('counts programs that act alike as one behaviour', async () => {
    const main = scripted('PROGN(MOVE_FORWARD,NO_OP)', 'PROGN(MOVE_FORWARD,MOVE_FORWARD)', 'TURN_LEFT');
    const { out, summary } = await run({ steps: 3 }, { main });
    expect([summary.uniquePrograms, readRuns(out)[0].notes.behaviours.unique]).toEqual([4, 2]);
  });

  test('counts a valid copy of the parent as a step', async () => {
    const { summary } = await run({ steps: 3 }, { main: scripted(parentIn) });
    expect(summary).toMatchObject({ steps: 3, uniquePrograms: 1 });
  });

  test('sends the rules, the instruction and the parent; a repair has the reply and the reason', async () => {
    const language = { root: 'S', primitives: { A: { type: 'S' }, TWO: { type: 'S', args: ['S', 'S'] } } };
    const main = scripted('TWO(A)', 'TWO(A,A)');
    await run({ language, start: 'A', steps: 1, instruction: 'Change <it> & {{parent}}.' }, { main });
    expect(main.prompts).toMatchInlineSnapshot(`
      [
        "You are the mutation operator of a genetic programming system.

      A program is one S, written as nested calls with commas between the arguments.
      S is one of:
      - A
      - TWO(S, S)

      Change <it> & {{parent}}.
      The result must follow the rules above. Reply with the new program and nothing else.

      Current program:
      A",
        "A program is one S, written as nested calls with commas between the arguments.
      S is one of:
      - A
      - TWO(S, S)

      An earlier reply could not be used.

      The reply:
      TWO(A)

      What was wrong: TWO takes 2 arguments but has 1. Write TWO(S, S).

      Give the corrected answer and nothing else.",
      ]
    `);
  });

  test('tells each kind of bad reply apart, and none is a step', async () => {
    const main = scripted(
      { text: 'TURN_LEFT', finish: 'length' },
      "I'm sorry, but I can't help with that.",
      { text: '', finish: 'refusal' },
      '<think>TURN_LEFT</think>',
      'PROGN(TURN_LEFT)',
      '<think>Maybe TURN_LEFT?</think>TURN_RIGHT',
    );
    const { summary, out } = await run({ steps: 1 }, { main });
    expect(summary).toMatchObject({ steps: 1, calls: 6, uniquePrograms: 2 });
    expect(rowsOf(out).map(({ outcome, program, parents }) => [outcome, program, parents])).toEqual([
      ['accepted', 'MOVE_FORWARD', []],
      ['truncated', null, [0]],
      ['refused', null, [0]],
      ['refused', null, [0]],
      ['empty', null, [0]],
      ['type', 'PROGN(TURN_LEFT)', [0]],
      ['accepted', 'TURN_RIGHT', [0]],
    ]);
  });

  test('repairs five times, then asks the fallback, which gets the credit', async () => {
    const models = { main: scripted('JUMP'), spare: scripted('TURN_LEFT') };
    const { summary, out } = await run({ steps: 1, fallbackModel: 'custom:spare' }, models);
    expect(summary).toMatchObject({ status: 'complete', calls: 7 });
    expect(models.spare.prompts).toEqual([models.main.prompts[0]]);
    expect(rowsOf(out).at(-1)).toMatchObject({ operator: 'llm-fallback', model: 'custom:spare' });
  });

  test('ends the chain when both have failed, and resume tries again', async () => {
    const models = { main: scripted('TURN_LEFT', 'JUMP'), spare: scripted('HOP') };
    const { summary, out } = await run({ steps: 3, fallbackModel: 'custom:spare' }, models);
    expect(summary).toMatchObject({
      status: 'failed',
      steps: 1,
      calls: 13,
      reason: expect.stringMatching(/step 2.*HOP/),
    });
    expect((await replay(out)).runs).toEqual([summary]);
    const resumed = await resume(out, {}, { models: { ...models, main: scripted(flip) } });
    expect(resumed.runs[0]).toMatchObject({ status: 'complete', steps: 3, calls: 15 });
    expect((await replay(out)).runs).toEqual(resumed.runs);
  });

  test('holds a model to --max-depth', async () => {
    const main = scripted('PROGN(PROGN(TURN_LEFT,NO_OP),NO_OP)', 'PROGN(TURN_LEFT,NO_OP)');
    const { summary } = await run({ steps: 1, maxDepth: 1 }, { main });
    expect(summary).toMatchObject({ steps: 1, failures: { constraint: 1 } });
  });

  test('does not send a prompt that cannot fit', async () => {
    const main = scripted(flip);
    const { summary } = await run({ steps: 1, contextTokens: 50 }, { main });
    expect(summary).toMatchObject({ status: 'failed', reason: expect.stringContaining('context') });
    expect(main.prompts).toEqual([]);
  });

  test("uses the user's template, and refuses a misspelt placeholder", async () => {
    const main = scripted(flip);
    await run({ steps: 1, prompts: { mutation: 'Vary:\n{{parent}}' } }, { main });
    expect(main.prompts).toEqual(['Vary:\nMOVE_FORWARD']);
    await expect(run({ prompts: { mutation: '{{parnet}}' } }, { main })).rejects.toThrow(/Did you mean parent/);
  });
});

describe('seeds', () => {
  test('a repeat is the run of its own seed, whatever runs beside it', async () => {
    const main = async ({ seed }) => {
      await new Promise((resolve) => setTimeout(resolve, Math.random() * 3));
      return ['TURN_LEFT', 'TURN_RIGHT', 'MOVE_FORWARD'][seed % 3];
    };
    const programsOf = ({ out }) =>
      readRuns(out).map(({ candidates }) => candidates.map(({ program }) => program.text));
    for (const operator of ['subtree', 'llm']) {
      const together = programsOf(await run({ operator, steps: 20, repeats: 3, seed: 5 }, { main }));
      const [alone] = programsOf(await run({ operator, steps: 20, seed: 6 }, { main }));
      expect(together[1]).toEqual(alone);
      expect(together[0]).not.toEqual(alone);
    }
  });
});

describe('resume and replay', () => {
  test('a cap spans repeats and resumes, and no reply is paid for twice', async () => {
    const main = scripted('JUMP', 'TURN_LEFT', 'HOP', 'TURN_RIGHT');
    const { runs, out } = await run({ steps: 5, repeats: 3, maxCalls: 7 }, { main });
    expect(runs.map(({ status }) => status)).toEqual(['stopped', 'stopped', 'stopped']);
    expect((await replay(out)).runs).toEqual(runs);
    await resume(out, {}, { models: { main } });
    expect(main.prompts).toHaveLength(7);
    const resumed = await resume(out, { maxCalls: 100 }, { models: { main } });
    expect(resumed.runs.map(({ steps }) => steps)).toEqual([5, 5, 5]);
    expect(main.prompts).toHaveLength(17);
    expect(rowsOf(out)).toHaveLength(3 + 17);
  });

  test('the time cap ends a call in flight, and holds on resume', async () => {
    const main = (_, signal) =>
      new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    const { summary, out } = await run({ maxTime: 0.2 }, { main });
    expect(summary).toMatchObject({ status: 'stopped', reason: expect.stringContaining('--max-time') });
    expect((await resume(out, {}, { models: { main: scripted(flip) } })).runs[0].calls).toBe(0);
  });

  test.each([
    ['prompt', `UPDATE events SET body = replace(body, 'mutation operator', 'mutator') WHERE type = 'header'`],
    [
      'reading of a reply',
      `UPDATE events SET detail = json_set(detail, '$.reply', 'JUMP') WHERE type = 'call' AND key = 2`,
    ],
    ['child', `UPDATE events SET detail = json_set(detail, '$.reply', 'MOVE_FORWARD') WHERE type = 'call' AND key = 2`],
  ])('after a change of the %s, replay says so and resume goes on from the stored candidates', async (_, sql) => {
    const main = scripted(flip);
    const { out } = await run({ steps: 6, maxCalls: 4 }, { main });
    const before = rowsOf(out);
    alterStore(out, sql);
    await expect(replay(out)).rejects.toThrow(/does not reproduce run 0/);
    expect((await resume(out, { maxCalls: 99 }, { models: { main } })).runs[0]).toMatchObject({ steps: 6, calls: 6 });
    expect(rowsOf(out).slice(0, 5)).toEqual(before);
    expect((await replay(out)).runs[0].status).toBe('complete');
  });

  test('a store of a later format is refused', async () => {
    const { out } = await run({ operator: 'subtree', steps: 1 });
    alterStore(out, 'PRAGMA user_version = 99');
    expect(() => readRuns(out)).toThrow(/needs a newer ramify/);
  });
});

test('bad input writes nothing', async () => {
  const out = join(scratch(), 'run');
  await expect(chain({ out, operator: 'subtree', step: 3 })).rejects.toThrow(/Did you mean steps/);
  await expect(chain({ out, model: 'custom:absent' })).rejects.toThrow(InputError);
  expect(existsSync(out)).toBe(false);
});
