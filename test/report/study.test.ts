import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { afterAll, expect, test } from 'vitest';
import { resultOf } from '../../src/api/result.ts';
import { report, study } from '../../src/index.ts';
import { filesOf } from '../../src/report/files.ts';
import { renderReport, sectionsOf } from '../../src/report/report.ts';
import { gridworld, subtreeChain } from '../analysis/lineages.ts';
import { measured, times } from './runs.ts';

const scratch = mkdtempSync(join(tmpdir(), 'ramify-study-report-'));
afterAll(() => rmSync(scratch, { recursive: true }));

/** A chain that finds `found` programs and then stays at the last. */
const finding = (found, steps = 40) => times(steps + 1, (step) => `p${Math.min(step, found - 1)}`);

/** Each cell is its varied settings and its runs, each the arguments of `measured`. */
function studyOf(...cells) {
  let id = 0;
  return cells.flatMap(([varied, runs], index) => {
    const plan = { cell: { index, label: Object.values(varied).join(', '), varied } };
    const settings = { operator: 'llm', model: 'openai:model', ...varied };
    return runs.map(([programs, fields, language], seed) =>
      measured(programs, { id: id++, seed, plan, settings, ...fields }, language),
    );
  });
}
const cell = (instruction, from, count = 6) => [{ instruction }, times(count, (index) => [finding(from + index)])];
const resultFor = (runs) => resultOf({ folder: '', runs: runs.map(({ run }) => run) }, runs);
const said = (runs) => resultFor(runs).verdict.replace(/\s+/g, ' ');
const partsOf = (sections) => sections.flatMap(({ figures = [], tables = [] }) => [...figures, ...tables]);

test('the verdict says how sure the lead is', () => {
  expect(said(studyOf(cell('a', 2), cell('b', 20)))).toContain(
    '“b” leads (mean unique skeletons: 22.5), clearly ahead',
  );
  expect(said(studyOf(cell('a', 2), cell('b', 3)))).toContain('cannot be told apart from “a”');
  expect(said(studyOf(cell('a', 2, 3), cell('b', 20, 3)))).toMatch(/^Verdict: Too few repeats.*at least 4 repeats/);
});

test('stopped and failed runs do not pass for weak ones', () => {
  const [varied, whole] = cell('a', 20);
  const cut = ['stopped', 'failed'].map((status) => [finding(2, 12), { status }]);
  const runs = studyOf([varied, [...whole, ...cut]], cell('b', 2), [{ instruction: 'c' }, cut]);
  const { cells } = resultFor(runs);
  expect(cells[0]).toMatchObject({ label: 'a', estimate: 22.5, rank: 1, against: [{ cell: 1, outcome: 'ahead' }] });
  expect(cells[2]).toMatchObject({ runs: [14, 15], values: [], estimate: null, rank: null });
  expect(said(runs)).toMatch(/a 6 of 8 22.5 .* c 0 of 2 not ranked.*may flatter “a”\./);
});

test('chains that were all stopped are compared at a step that they share', () => {
  const stopped = (found, steps) => [[finding(found, steps), { status: 'stopped' }]];
  const runs = studyOf([{ instruction: 'a' }, stopped(99, 30)], [{ instruction: 'b' }, stopped(99, 20)]);
  expect(said(runs)).toContain('shares the lead so far (mean unique skeletons at step 20: 21)');
});

test('starts are pooled', () => {
  const cells = ['small', 'large'].flatMap((start) =>
    [2, 20].map((from) => [{ instruction: `from ${from}`, start }, times(3, (index) => [finding(from + index), {}])]),
  );
  expect(said(studyOf(...cells))).toMatch(/clearly ahead.* from 20 6 21 /);
  expect(said(studyOf(...cells))).not.toContain('count as one repeat');
});

test('scores on different problems are not ranked together', async () => {
  const search = (score) => {
    const candidates = measured('ab').run.candidates.map((each) => ({ ...each, evaluation: { ok: true, score } }));
    return ['', { command: 'evolve', isChain: false, candidates, censuses: [], evaluations: 2, seconds: 1 }];
  };
  const cells = [1, 2, 200, 100].map((score, index) => [
    { example: index < 2 ? 'low' : 'high', method: index % 2 ? 'gp' : 'random' },
    [search(score)],
  ]);
  const runs = studyOf(...cells);
  expect(resultFor(runs).cells.map(({ rank }) => rank)).toEqual([2, 1, 1, 2]);
  const names = partsOf(await sectionsOf(runs)).map(({ name }) => name);
  expect(names).toContain('problem-2-ranking');
});

test('a study of chains has the paper’s figures and tables, and its labels stay text', async () => {
  const markup = `"]</svg><script>\\'\u0007`;
  const cells = [markup, 'b', 'c', 'd'].flatMap((instruction, index) =>
    ['small', 'medium'].map((start) => [
      { instruction, start },
      times(2, (seed) => [subtreeChain(start, 40, 2 * index + seed), {}, gridworld]),
    ]),
  );
  const runs = studyOf(...cells);
  const sections = await sectionsOf(runs);
  const parts = Object.fromEntries(partsOf(sections).map((part) => [part.name.replace(/^run-\d+-/, ''), part]));
  const expected = `ranking pairs skeletons-by-start skeletons-by-settings unique-counts representative-instructions
    unique-programs mean-unique-skeletons programs-and-skeletons graphs mean-skeleton-cycles program-graph
    skeleton-graph distances first-distances openings program-and-skeleton`;
  expect(Object.keys(parts)).toEqual(expect.arrayContaining(expected.split(/\s+/)));
  const mean = (runs[0].measures.uniquePrograms + runs[1].measures.uniquePrograms) / 2;
  expect(parts['unique-counts'].rows[0].slice(0, 2)).toEqual([markup, mean]);
  expect(parts['representative-instructions'].rows.map(([role]) => role).join()).toBe('max,median,prog-min,skel-min');
  expect(parts['program-and-skeleton'].svg).toContain('>ACTION<');
  expect(parts['unique-programs'].svg).toContain('&lt;script&gt;');
  expect(await renderReport(runs, sections)).not.toMatch(/<script|NaN|undefined/);
});

test('a study in which nothing has happened gives a clean page', async () => {
  const runs = studyOf(...['a', 'b'].map((instruction) => [{ instruction }, [['', { status: 'stopped' }]]]));
  const page = await renderReport(runs);
  expect(page).toContain('nothing to rank');
  expect(page).not.toMatch(/NaN|undefined/);
});

test('a table’s numbers are exported plain, and its text stays text', async () => {
  const columns = [{ title: 'Name' }, ...['Cost', 'Share'].map((title) => ({ title, kind: 'number' }))];
  const rows = [
    ['=1+1', '$1,200.50', '49%'],
    ['12', '-1e-7', '≥ 1,234'],
  ];
  const { value } = await filesOf([{ tables: [{ name: 'sums', columns, rows }] }]).next();
  expect(value).toEqual([
    'tables/sums.csv',
    `Name,Cost,Share,Share (as shown)\r\n"'=1+1",1200.5,0.49,49%\r\n12,-1e-7,1234,"≥ 1,234"\r\n`,
  ]);
});

test('methods are ranked by held-out error, and the report is written as files', async () => {
  const options = { example: 'sum-of-squares', method: ['random', 'gp'], repeats: 3, generations: 3 };
  const { out, runs, cells } = await study({ command: 'evolve', ...options, out: join(scratch, 'methods') });
  expect(cells[1].values).toEqual(
    cells[1].runs.map((id) => (runs[id].recommended ?? runs[id].best).metrics.heldOutMse),
  );
  const first = cells.find(({ rank }) => rank === 1);
  expect(first.estimate).toBe(Math.min(...cells.map(({ estimate }) => estimate)));

  const { files } = await report(out, { figures: true });
  expect(new Set(files).size).toBe(files.length);
  const read = (name) => readFileSync(join(out, name));
  const [, width] = String(read('figures/ranking.svg')).match(/ width="([\d.]+)"/);
  expect(Math.abs(decode(read('figures/ranking.png')).width - 2 * width)).toBeLessThan(3);
  expect(String(read('tables/ranking.csv'))).toContain(`1,1,2,${first.label},3,3,${first.estimate},`);
});

test('a race keeps its own ranking, as its chains differ in length', async () => {
  const entrant = (rank, state) => [
    { instruction: state },
    [[finding(5, 60 / rank), { notes: { standing: { rank, state, score: 0.5 / rank } } }]],
  ];
  const runs = studyOf(entrant(2, 'dropped'), entrant(1, 'won'));
  expect(said(runs)).toMatch(/^Winner.*won/);
  expect(resultFor(runs).cells).toBeUndefined();
  expect((await sectionsOf(runs))[0].heading).toBe('Race');
});
