import { expect, test } from 'vitest';
import { verdictOf } from '../../src/report/verdict.ts';
import { gridworld, subtreeChain } from '../analysis/lineages.ts';
import { allNew, callsOf, measured, times, twoCycle } from './runs.ts';

const said = (...runs) => verdictOf(runs).replace(/\s+/g, ' ');
const flat = (value) => ({
  mean: Array(121).fill(value),
  low: Array(121).fill(value - 9),
  high: Array(121).fill(value + 9),
});
const recased = (step) => [...step.toString(2).padStart(7, '0')].map((bit) => 'aA'[bit]).join('');

test('the whole verdict on a 2-cycle', () => {
  const baseline = { chains: 20, programs: flat(108), skeletons: flat(60) };
  expect(verdictOf([measured(twoCycle, { baseline, calls: callsOf(120) })])).toMatchInlineSnapshot(`
    "Verdict: Stuck in a loop of 2 programs: 120 steps visited 5 programs of 5 shapes, where subtree
             mutation visits 60 shapes.

                           This run   Subtree baseline (95%)   Revisits
      Programs                    5             108 (99–117)        97%
      Shapes (skeletons)          5               60 (51–69)        97%

    - A 2-cycle of programs held the chain from step 3 to the end, and took 98% of all steps.
    - No new program came after step 4. No new shape came after step 4.
    - 120 model calls, 12,000 tokens in and 1,200 out, cost $1.20.

    Try next:
      --operator explore, which asks for one part at a time and refuses what it has seen.
      --instruction "Give the program a different structure." Wording matters greatly, so try several.
      Another --model, or a higher --reasoning-effort: models differ widely in how far they explore."
  `);
});

test.each([
  ['No steps were taken', 'a'],
  ['Too short to tell', 'abc'],
  ['Stuck on one program', 'a'.repeat(40)],
  ['Walks in circles', times(121, (step) => String(2 * Math.floor(step / 12) + (step % 2)))],
  ['Changes details, but seldom the shape', times(121, recased)],
  ['Finds new shapes mainly by growing, from 1 to 121 tokens', times(121, (step) => 'a'.repeat(step + 1))],
  ['Explores a little', times(121, (step) => String(1000 + Math.floor(step * 0.6)))],
  ['Explores:', allNew],
])('"%s", with a baseline or without', (words, texts) => {
  expect(said(measured(texts))).toContain(`Verdict: ${words}`);
  const alone = said(measured(texts, { baseline: undefined }));
  expect(alone).toContain(`Verdict: ${words}`);
  expect(alone).not.toMatch(/subtree|NaN|undefined/i);
});

test('repeats of subtree mutation get one summary, and explore', () => {
  const runs = times(10, (id) => measured(subtreeChain('medium', 120, 50 + id), { id }, gridworld));
  expect(said(...runs)).toContain('Explores (all 10 runs)');
});

test('audited files that differ are named', () => {
  const file = (input, texts) => measured(texts, { command: 'audit', settings: { input } });
  expect(said(file('a.txt', twoCycle), file('b.txt', allNew))).toContain('Stuck: a.txt; explores: b.txt.');
});

test('a stopped run says so, and meets the baseline at its own length', () => {
  const run = measured(allNew.slice(0, 21), { status: 'stopped', reason: 'The cost cap was reached.' });
  const verdict = said(run);
  expect(verdict).toContain('stopped early after 20 steps: The cost cap was reached.');
  expect(verdict).toContain(`subtree mutation visits ${Math.round(run.run.baseline.skeletons.mean[20])} shapes`);
  expect(verdict).toContain('proves little');
});

test('a troubled run names its troubles briefly, without control characters', () => {
  const run = measured(twoCycle.slice(0, 50), {
    status: 'failed',
    reason: `\u001b[2J\u009b\u202e\r\n${'wrong '.repeat(500)}`,
    settings: { decoding: 'grammar' },
    calls: callsOf(80, { cost: null }),
    rejections: times(31, () => ({ operator: 'llm', kind: 'truncated', reason: 'Cut off.' })),
  });
  for (const words of [
    'run failed',
    '31 of 80 replies',
    '31 truncated',
    '--max-tokens',
    'not comparable',
    'cost unknown',
  ]) {
    expect(said(run)).toContain(words);
  }
  const lines = verdictOf([run]).split('\n');
  expect(lines.length).toBeLessThanOrEqual(22);
  expect(lines.join('')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
});

test('a higher temperature is suggested only where the model takes one', () => {
  const cold = (sent) => said(measured(twoCycle, { settings: { temperature: 0 }, calls: callsOf(120, { sent }) }));
  expect(cold({ temperature: 0 })).toContain('--temperature 1');
  expect(cold({})).not.toContain('--temperature');
});
