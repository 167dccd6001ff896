import { expect, test } from 'vitest';
import { errorRatesOf } from '../../src/analysis/errors.ts';
import { progressOf } from '../../src/analysis/progress.ts';
import { summaryOf } from '../../src/api/summary.ts';
import { NO_ESTIMATE } from '../../src/lineage/notes.ts';
import { costSection } from '../../src/report/evolution/cost.ts';
import { progressSection } from '../../src/report/evolution/progress.ts';
import { magnitude } from '../../src/report/figures/magnitude.ts';
import { seriesFigure } from '../../src/report/figures/series.ts';
import { renderReport } from '../../src/report/report.ts';
import { verdictOf } from '../../src/report/verdict.ts';
import { candidateOf } from '../analysis/lineages.ts';
import { allNew, callsOf, measured } from './runs.ts';

const said = (...runs) => verdictOf(runs).replace(/\s+/g, ' ');
const scored = (score) => ({ ok: true, score });
const child = (id, parent, text, evaluation, estimate) => ({
  ...candidateOf(id, [parent], text),
  ...{ model: 'openai:model', request: id, generation: 1, evaluation, estimate },
});
const candidates = [
  { ...candidateOf(0, [], 'a\nb\n'), generation: 0, evaluation: scored(2), estimate: 9 },
  child(1, 0, 'a\n<i>\n', scored(3), 1),
  child(2, 0, 'a\nb\n', scored(2), NO_ESTIMATE),
  child(3, 1, 'c', { ok: false, kind: 'crash', reason: 'It threw.' }),
];
const censuses = [
  { of: 'population', generation: 0, members: [0], seconds: 1 },
  { of: 'population', generation: 1, members: [0, 2, 3], seconds: 4 },
  { of: 'pick', generation: 1, members: [0], seconds: 4 },
];
const search = (fields = {}) =>
  measured('', {
    ...{ command: 'evolve', isChain: false, baseline: undefined, plan: {}, evaluations: 3, seconds: 4 },
    ...{ candidates, censuses },
    calls: [1, 2, 3, 4, 5].flatMap((request) =>
      callsOf(1, { request, attempt: 0, operator: request === 5 ? 'llm-pick' : 'llm' }),
    ),
    rejections: [{ request: 4, attempt: 0, operator: 'llm', kind: 'syntax', reason: 'No.' }],
    fallbacks: [{ request: 4, operator: 'llm', cause: 'syntax' }],
    ...fields,
  });

test('after a kill the best comes from the candidates, with the model’s pick beside it', () => {
  const stale = { best: { id: 0, program: 'a', score: 2, metrics: {} } };
  expect(summaryOf(search({ status: 'unfinished', notes: stale }))).toMatchObject({
    evaluations: 3,
    best: { id: 1, program: 'a\n<i>\n', score: 3 },
    pick: { id: 0, score: 2, estimate: 9 },
    fallbacks: { llm: { syntax: 1 } },
  });
  expect(summaryOf(search({ calls: [] })).pick).toBeUndefined();
});

test('the verdict leads with the gain, and accounts for every call', () => {
  const verdict = said(search());
  expect(verdict).toMatch(/^Verdict: The best program scores 3, up 50% from the start’s 2\./);
  expect(verdict).toContain(
    '20% gave a new program, 20% repeated an earlier program, 20% gave a program that failed, 20% could not be used',
  );
  expect(verdict).toContain('Repeats and errors cost $0.030.');
  expect(verdict).toContain('The model picked a worse program');
  expect(verdict).toContain('put 0% of pairs');
  expect(verdict).not.toMatch(/--instruction|--steps/);
});

test('repeats get one summary', () => {
  const verdict = said(search({ candidates: candidates.slice(0, 1) }), search({ id: 1 }));
  expect(verdict).toContain('Run 1 did best of 2.');
  expect(verdict).toContain('Best score 2.5 (2–3)');
});

test('a formula is judged on held-out rows, and a near fit does not round to a perfect one', () => {
  const metrics = { trainMse: 1e-6, testMse: 2e-6, heldOutMse: 1e-5, heldOutR2: 0.9999987 };
  const point = (id, program, testMse) => ({ id, program, size: program.length, trainMse: 1e-6, testMse });
  const regression = {
    target: 'y',
    rows: { train: 50, test: 20, heldOut: 10 },
    front: [point(0, 'x', 1e-6), point(1, 'x * x', 2e-6)],
  };
  const best = { id: 1, program: 'x * x', latex: 'x^2', score: -1e-6, metrics };
  const verdict = said(search({ notes: { best, regression } }));
  expect(verdict).toContain('R² 0.9999987 on the 10 rows that the search never saw. Formula: x * x LaTeX: x^2');
  expect(verdict).not.toContain('may be overfitted');
  const poor = { ...best, metrics: { ...metrics, heldOutR2: 0.5 } };
  expect(said(search({ notes: { best: poor, regression } }))).toContain('may be overfitted');

  const recommended = { id: 0, program: 'x', score: -2e-6, metrics: { heldOutMse: 3e-6, heldOutR2: 0.9999996 } };
  const plainer = said(search({ notes: { best, regression: { ...regression, recommended } } }));
  expect(plainer).toContain('R² 0.9999996 on the 10 rows that the search never saw. Formula: x Closest: x * x');
});

test('progress keeps a best that the population lost, and leaves failures out of means', () => {
  expect(progressOf(search().run, true)).toMatchObject([
    { at: 0, best: 2, mean: 2, seconds: 1 },
    { at: 1, best: 3, mean: 2, size: 3, seconds: 3 },
  ]);
  expect(progressOf(search().run, false).map(({ best }) => best)).toEqual([2, 3, 3, 3]);
});

test('error rates are over the operator’s own replies and programs', () => {
  expect(errorRatesOf([search().run])).toMatchObject([
    { operator: 'llm', stage: 'reply', cause: 'syntax', count: 1, outOf: 4 },
    { operator: 'llm', stage: 'evaluation', cause: 'crash', count: 1, outOf: 3 },
  ]);
});

test('code is shown as a diff that stays text', async () => {
  const page = await renderReport([search({ language: { family: 'source', name: 'text' } })]);
  expect(page).toContain('<span class="removed">-b</span><span class="added">+&lt;i&gt;</span>');
  for (const id of ['best-score', 'estimates', 'latency', 'error-rates', 'disclosure'])
    expect(page).toContain(`id="${id}"`);
  expect(page).not.toMatch(/NaN|undefined|<i>/);
});

test('a search with no candidate gives a clean page', async () => {
  const page = await renderReport([search({ candidates: [], censuses: [], calls: [], rejections: [] })]);
  expect(page).toContain('No program got a score');
  expect(page).not.toMatch(/NaN|undefined/);
});

test('each labelled group is a series and a row', async () => {
  const groups = [
    { label: 'first', runs: [search().run, search({ seconds: 6 }).run] },
    { label: 'second', runs: [search().run] },
  ];
  expect((await progressSection(groups)).figures[0].svg).toMatch(/>first<.*>second</);
  expect((await costSection(groups)).tables[0].rows[0]).toEqual(['first', 2, '5 ± 1.4', 3, 5, 500, 50, '$0.050']);
});

test('scores of any magnitude, 0 among them, get a legible axis', async () => {
  expect(magnitude('Score', [0.001, 0.4, 0.8]).scale.type).toBeUndefined();
  expect(magnitude('Score', [-1e6, -3, -1e-6, 0]).axis.values).toEqual([-1e6, -1e4, -100, -1, -0.01, -1e-4, -1e-6, 0]);
  const points = [-1e308, -1, -1e-300, 0].map((y, x) => [x, y]);
  expect(await seriesFigure({ x: 'Generation', y: 'Score' }, [{ label: 'a', points }])).not.toMatch(/NaN|Infinity/);
});

test('a gridworld chain shows its behaviours', () => {
  const chain = measured(allNew, { notes: { behaviours: { unique: 31, baseline: 40.5 } } });
  expect(said(chain)).toContain('Behaviours 31 40.5 75%');
  expect(summaryOf(chain).uniqueBehaviours).toBe(31);
});

test('an audit’s summary has the best program only where there are scores', () => {
  expect(summaryOf(search({ command: 'audit' })).best).toMatchObject({ id: 1, score: 3 });
  expect(summaryOf(measured('abc', { command: 'audit' })).best).toBeUndefined();
});

test('what a checkpoint had reached is no gain of the run', () => {
  const [start, improved] = candidates;
  const from = (score) => {
    const earlier = { ...candidateOf(9, [], 'z'), evaluation: scored(score) };
    return said(search({ candidates: [start, earlier, improved], censuses: [] }));
  };
  expect(from(2.5)).toContain('scores 3, up 20% from the checkpoint’s 2.5.');
  expect(from(4)).toContain('No program beat the checkpoint, which scores 4.');
  expect(from(1)).toContain('up 50% from the start’s 2.');
});
