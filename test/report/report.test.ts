import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { renderReport, sectionsOf } from '../../src/report/report.ts';
import { candidateOf } from '../analysis/lineages.ts';
import { allNew, callsOf, measured, times, twoCycle } from './runs.ts';

const partsOf = async (runs, kind) =>
  Object.fromEntries(
    (await sectionsOf(runs)).flatMap((section) => section[kind] ?? []).map((part) => [part.name, part]),
  );

test('a chain has every figure and table', async () => {
  const runs = [measured(twoCycle, { calls: callsOf(120) })];
  const figures = await partsOf(runs, 'figures');
  expect(Object.keys(figures)).toEqual([
    'unique-programs',
    'unique-skeletons',
    ...['program-graph', 'skeleton-graph', 'program-cycles', 'skeleton-cycles', 'distances', 'sizes'].map(
      (name) => `run-0-${name}`,
    ),
  ]);
  expect(figures['unique-programs'].svg).toContain('Subtree baseline');
  const { width, data } = decode(Buffer.from(figures['run-0-distances'].svg.match(/base64,([^"]+)/)[1], 'base64'));
  expect(width).toBe(121);
  expect([...data.slice(3 * width + 3, 3 * width + 7)].map(Boolean)).toEqual([false, true, false, true]);

  const tables = await partsOf(runs, 'tables');
  expect(tables['run-0-most-visited-programs'].rows[0]).toEqual(['P4', 59, '49%', 3, 'a']);
  expect(tables.spending.rows).toEqual([['openai:model', 120, 0, 12_000, 1200, 120, '$1.20']]);
  expect(tables['model-versions'].rows).toEqual([['openai:model', 'model-2026-01-01', 'temperature 1', 120]]);
  expect(tables.settings.rows).toContainEqual(['decoding', 'free']);
});

test('markup stays text, and the page loads nothing', async () => {
  const markup = '"></svg><script>alert(1)</script><x>';
  const fields = {
    status: 'failed',
    reason: markup,
    calls: callsOf(3, { model: markup, version: markup, sent: { [markup]: markup } }),
    rejections: [{ operator: markup, kind: 'syntax', reason: markup }],
    settings: { input: markup, instruction: markup, [markup]: { nested: markup } },
  };
  const page = await renderReport(times(2, (id) => measured([markup, 'a', markup], { ...fields, id })));
  expect(page).toContain('&lt;script&gt;alert(1)');
  expect(page).not.toMatch(/<\/?script|<x>/);
  expect(page).toContain(`content="default-src 'none';`);
  expect(page).not.toMatch(/(src|href)="(?!data:)/);
});

const unrelated = times(12, (id) => ({ ...candidateOf(id, [], `p${id}`), operator: 'sample' }));

test.each([
  ['no runs', []],
  ['no candidates', [measured('', { status: 'failed', reason: 'The key was refused.' })]],
  ['no steps', [measured('a')]],
  ['one step', [measured('aa')]],
  ['a lineage without edges', [measured('', { candidates: unrelated, isChain: false, baseline: undefined })]],
  ['runs of different lengths', [measured('a'), measured('abc', { id: 1 }), measured(allNew, { id: 2 })]],
])('%s gives a clean page', async (_, runs) => {
  const page = await renderReport(runs);
  expect(page).toContain('<h2>Verdict</h2>');
  expect(page.replace(/base64,[^"]+/g, '')).not.toMatch(/NaN|undefined|Infinity|\[object/);
});

test('many runs are all listed, and three are shown in detail', async () => {
  const sections = await sectionsOf(times(40, (id) => measured(allNew.slice(0, 2 + id), { id })));
  expect(sections.map(({ heading }) => heading).filter((heading) => heading.startsWith('Dynamics'))).toEqual([
    'Dynamics of run 20, the median by skeletons',
    'Dynamics of run 0, with the fewest skeletons',
    'Dynamics of run 39, with the most skeletons',
  ]);
  expect(sections.at(-1).tables[0].rows).toHaveLength(40);
});

test('what is cut off or sampled is marked', async () => {
  const tangle = times(900, (step) => String(Math.floor(25 * Math.abs(Math.sin(step ** 2)))));
  const run = measured([...tangle, ...times(7000, (step) => `n${step}`)], { baseline: undefined });
  const page = await renderReport([run]);
  for (const mark of [/≥ [\d,]+/, /≈ 0\.\d+ ±/, /too many to count/, /Only the first 400 nodes/, /one program in 17/]) {
    expect(page).toMatch(mark);
  }
});
