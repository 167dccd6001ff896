import { expect, test } from 'vitest';
import { gainsOf } from '../../src/analysis/gains.ts';
import { repeatsOf } from '../../src/analysis/repeats.ts';
import { auditVerdict } from '../../src/report/audit-findings.ts';
import { renderPage } from '../../src/report/page.ts';
import { repeatsSection } from '../../src/report/sections/repeats.ts';
import { code, runOf } from './fixtures.ts';

const mixed = () =>
  runOf(
    [
      [code(0), 1, 'start', undefined],
      [code(0), 1, 'diff', '<b>'],
      [`# why\n${code(0)}`, 2, 'diff', '<b>'],
      [code(0, 7), 0, 'diff', 'large'],
      [code(1), 5, 'full', 'large'],
    ].map(([source, score, change, model], n) => ({
      id: `${n}`,
      parents: n ? ['0'] : [],
      code: source,
      evaluation: { ok: true, score },
      change,
      model,
      cost: n,
    })),
  );
const shaped = (length, shapeOf, peer) =>
  runOf(
    Array.from({ length }, (_, n) => ({ id: `${n}`, parents: [], code: code(shapeOf(n), n) })),
    peer,
  );

test('repeats and their cost are counted at three levels', async () => {
  expect(repeatsOf(await mixed())).toMatchObject({
    programs: 5,
    exact: 1,
    canonical: 2,
    skeleton: 3,
    cost: { programs: 10, exact: 1, canonical: 3, skeleton: 6 },
    driedUpAt: null,
  });
});

test("our own calls are shared among their request's children, and an unknown price gives no cost", async () => {
  const candidates = (await mixed()).candidates
    .slice(0, 3)
    .map(({ origin: _, ...rest }, n) => ({ ...rest, request: n && 1 }));
  const costOf = (...costs) =>
    repeatsOf({ candidates, notes: {}, calls: costs.map((cost) => ({ request: 1, cost })) }).cost;
  expect(costOf(1, 3)).toEqual({ programs: 4, exact: 2, canonical: 4, skeleton: 4 });
  expect(costOf(1, null)).toBeUndefined();
});

test('gains go to the kind of change that raised the best', async () => {
  const { byDepth, byOperator } = gainsOf((await mixed()).candidates);
  const gains = (yields) => Object.fromEntries([...yields].map(([kind, { gain }]) => [kind, gain]));
  expect(gains(byDepth)).toEqual({ unchanged: 0, layout: 1, details: 0, structure: 3 });
  expect(gains(byOperator)).toEqual({ diff: 1, full: 3 });
});

test.each([
  ['Too short to tell', 10, () => 0],
  ['Few repeats', 50, (n) => (n % 8 === 7 ? 0 : n)],
  ['Some repeats', 50, (n) => (n % 5 === 4 ? 0 : n)],
  ['Many repeats', 50, (n) => (n % 3 === 2 ? 0 : n)],
  ['Ran dry', 60, (n) => (n < 30 || n === 55 ? n : 0)],
])('the verdict "%s"', async (grade, length, shapeOf) => {
  const run = await shaped(length, shapeOf);
  expect(auditVerdict([run]).headline.split(':')[0]).toBe(grade);
  expect(repeatsOf(run).driedUpAt).toBe(grade === 'Ran dry' ? 31 : null);
});

test('a healthy run gets no advice, a checkpoint is called a floor, and noise is named', async () => {
  const healthy = await shaped(30, (n) => n);
  expect(auditVerdict([healthy]).advice).toEqual([]);
  expect(auditVerdict([await shaped(30, (n) => n, { isSurvivorsOnly: true })]).findings.join()).toContain('a floor');
  expect(auditVerdict([await mixed()]).findings.join()).toContain('the evaluator is noisy');
  expect(auditVerdict([{ ...healthy, notes: {} }])).toBeUndefined();
});

test("the section splits by model, and a model's name stays text", async () => {
  const section = await repeatsSection([await mixed()]);
  expect(section.tables[0].rows).toEqual([
    ['Whole run', 5, '1 (20%)', '2 (40%)', '3 (60%)'],
    ['– model <b>', 2, '1 (50%)', '2 (100%)', '2 (100%)'],
    ['– model large', 2, '0 (0%)', '0 (0%)', '1 (50%)'],
  ]);
  expect(section.figures.map(({ name }) => name)).toEqual(['repeats-0', 'best-so-far-0']);
  expect(renderPage('', '', [section])).not.toContain('<b>');
});
