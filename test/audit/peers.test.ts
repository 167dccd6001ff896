import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { audit } from '../../src/api/audit.ts';
import { report } from '../../src/api/stored.ts';
import { parsePythonJson } from '../../src/store/peers/python-json.ts';
import { readRuns } from '../../src/store/reader.ts';
import { code, familyOf, folderOf, imported, lines, outcomesOf, python, runOf } from './fixtures.ts';

test('bare NaN and Infinity are read, and the same words in strings are left alone', () => {
  const text = fc.array(fc.constantFrom('NaN', '-Infinity', '"', '\\', '\n', ': ', 'é')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, fc.constantFrom(Number.NaN, Infinity, -Infinity, 1.5), (source, score) => {
      const read = parsePythonJson(python({ before: source, score, after: source }));
      expect({ ...read, score: Number(read.score) }).toEqual({ before: source, score, after: source });
    }),
  );
});

function checkpoint(number, programs) {
  return Object.fromEntries(
    programs.map(([id, parent_id, source, metrics, metadata = { changes: 'Full rewrite' }]) => [
      `checkpoints/checkpoint_${number}/programs/${id}.json`,
      { id, parent_id, code: source, language: 'python', timestamp: id.charCodeAt(0), metrics, metadata },
    ]),
  );
}

test('OpenEvolve checkpoints are merged, with copies set apart and failures kept as failures', async () => {
  const child = ['b', 'a', code(1), { combined_score: 2 }];
  const folder = folderOf({
    ...checkpoint(9, [['a', null, code(0), { combined_score: 1 }, {}], child]),
    ...checkpoint(10, [
      child,
      ['c', 'b', code(1), { combined_score: 2 }, { changes: 'Full rewrite', migrant: true }],
      ['d', 'c', code(1), { combined_score: 2 }, { island: 2 }],
      ['e', 'd', code(2), { error: 0, timeout: true }],
      ['f', 'gone', code(3), { combined_score: Number.NaN }],
      ['g', 'b', 'def (', { error: 0 }],
      ['h', 'g', code(4), { speed: 99 }],
    ]),
    'checkpoints/checkpoint_10/programs/z.json': '{"id": "z", "co',
  });
  const run = await imported(folder);
  expect(familyOf(run)).toEqual(['a', 'b<a', 'e<b', 'f', 'h<b']);
  expect(outcomesOf(run)).toEqual([1, 2, 'timeout', 'non-finite', 'no-score']);
  expect(run.notes).toMatchObject({
    best: { id: 1, program: code(1), score: 2, metrics: { combined_score: 2 } },
    intake: {
      apart: { copies: ['c', 'd'], unparsed: ['g'], unreadable: [expect.stringContaining('z.json: cut off')] },
      orphans: ['f'],
      isSurvivorsOnly: true,
    },
  });
  expect(familyOf(await imported(join(folder, 'checkpoints/checkpoint_9')))).toEqual(['a', 'b<a']);
});

test('an OpenEvolve trace gives its seed and its migrants, in each format', async () => {
  const traces = [
    ['seed', 0, 'same', 0],
    ['seed', 0, 'b', 1],
    ['seed', 0, 'c', 2],
    ['migrant', 2, 'd', 3],
  ].map(([parent_id, from, child_id, to], timestamp) => ({
    timestamp,
    parent_id,
    child_id,
    parent_code: code(from),
    child_code: code(to),
    child_metrics: { a: to, b: 3 * to, flag: true },
  }));
  const files = { 't.jsonl': lines(traces), 't.jsonl.gz': gzipSync(lines(traces)), 't.json': { traces } };
  const bare = lines(traces.map((step) => ({ ...step, parent_code: undefined, child_code: undefined })));
  const folder = folderOf({ ...files, 'bare.jsonl': bare, 'cut.jsonl.gz': files['t.jsonl.gz'].subarray(0, -4) });
  for (const name of Object.keys(files)) {
    const run = await imported(join(folder, name));
    expect(familyOf(run)).toEqual(['seed', 'same<seed', 'b<seed', 'c<seed', 'd<c']);
    expect(outcomesOf(run)).toEqual([undefined, 0, 2, 4, 6]);
  }
  expect((await imported(join(folder, 'cut.jsonl.gz'))).notes.intake.apart.unreadable).toHaveLength(1);
  await expect(imported(join(folder, 'bare.jsonl'))).rejects.toThrow('without include_code');
});

test('a ShinkaEvolve database is read with its write-ahead log, and its folder stays as it was', async () => {
  const folder = folderOf({});
  const database = new DatabaseSync(join(folder, 'programs.sqlite'));
  database.exec(`PRAGMA journal_mode = WAL;
    CREATE TABLE programs (id, code, parent_id, generation, combined_score, correct, metadata, migration_history,
      island_idx DEFAULT 0, language DEFAULT 'python', public_metrics DEFAULT '{"a": NaN}');
    CREATE TABLE attempt_log (id, generation, details)`);
  const paid = { patch_type: 'diff', model_name: 'm', api_costs: 1, embed_cost: 0.5 };
  const insert = database.prepare("INSERT INTO programs VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, 'python', '{\"a\": NaN}')");
  insert.run('a', code(0), null, 0, 1, 1, '{}', '[]');
  insert.run('copy', code(0), null, 0, 1, 1, python({ ...paid, _original_program_id: 'a' }), '[]');
  insert.run('b', code(1), 'copy', 1, 9, 0, python(paid), '[{"from": 1, "to": 0}]');
  insert.run('broken', code(2), 'a', 2, 1, 1, '{', null);
  database.prepare('INSERT INTO attempt_log VALUES (1, 3, ?)').run(python({ ...paid, node_kind: 'failed_proposal' }));
  const contents = () => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]);
  const before = contents();
  const run = await imported(folder);
  expect(contents()).toEqual(before);
  database.close();
  expect(familyOf(run)).toEqual(['a', 'b<a']);
  expect(outcomesOf(run)).toEqual([1, 'incorrect']);
  expect(run.candidates[1]).toMatchObject({ island: 1, model: 'm', operator: 'diff', origin: { cost: 1.5 } });
  expect(run.rejections).toMatchObject([{ kind: 'no-program', cost: 1.5 }]);
  expect(run.notes.intake.apart).toMatchObject({ copies: ['copy'], unreadable: [expect.stringContaining('broken')] });
});

test('a ShinkaEvolve folder without a database finds parents by their text', async () => {
  const run = await imported(
    folderOf({
      'gen_0/main.py': 'y = 1  \nz = 2\n',
      'gen_2/main.py': code(1),
      'gen_2/original.py': 'y = 1\nz = 2',
      'gen_2/results/metrics.json': { combined_score: 3 },
      'gen_2/results/correct.json': { correct: true, error: null },
      'gen_2/attempts/novelty_1/resample_1/patch_1/metadata.json': { llm_cost: 0.25, llm_model: 'm' },
      'gen_3/failure.json': { node_kind: 'failed_proposal', failure_reason: 'No patch applied.' },
      'gen_10/main.py': code(2),
      'gen_10/original.py': code(1),
    }),
  );
  expect(familyOf(run)).toEqual(['gen_0', 'gen_2<gen_0', 'gen_10<gen_2']);
  expect(run.candidates[1]).toMatchObject({ model: 'm', origin: { cost: 0.25 }, evaluation: { score: 3 } });
  expect(run.notes.intake).toMatchObject({ apart: { noCode: ['gen_3'] }, orphans: [] });
});

test("older LLaMEA rows that hold the parent's code are no repeats, and a cut-off line is named", async () => {
  const rows = [
    ['a', null, '', -Infinity, 'No code was extracted.'],
    ['b', 'a', code(1), 0.5],
    ['c', 'b', code(1), -Infinity, 'No code was extracted.'],
    ['d', 'c', code(1), -Infinity, 'An exception occurred: IndexError'],
    ['e', 'd', code(1), 0.5],
    ['f', 'b', code(2), -Infinity, 'An exception occurred: IndexError'],
  ].map(([id, parent_id, solution, fitness, feedback]) => ({ id, parent_id, solution, fitness, feedback }));
  const run = await imported(
    folderOf({ 'log.jsonl': `\ufeff${lines(rows).replaceAll('\n', '\r\n')}\n{"id": "g", "so` }),
  );
  expect(familyOf(run)).toEqual(['b', 'e<b', 'f<b']);
  expect(outcomesOf(run)).toEqual([0.5, 0.5, 'crash']);
  expect(run.notes.intake.apart).toMatchObject({
    noCode: ['a', 'c', 'd'],
    unreadable: [expect.stringContaining('line 8: cut off')],
  });
});

test.each([
  ['a failure', [3, 1, Infinity], -1],
  ['selection', [1, ...Array(15).fill(5)], -1],
  ['nothing', [5, ...Array(15).fill(1)], 5],
])('a LLaMEA run that minimised is told by %s', async (_, values, best) => {
  const rows = values.map((fitness, n) => ({ id: `${n}`, code: code(n), fitness, parent_ids: n ? ['0'] : [] }));
  expect((await imported(folderOf({ 'log.jsonl': lines(rows) }))).notes.best.score).toBe(best);
});

test('whatever the rows, parents come first and every row is accounted for', async () => {
  const id = fc.constantFrom(...'abcdefg');
  const row = fc.record({
    id,
    parents: fc.array(id, { maxLength: 2 }),
    code: fc.constantFrom(code(0), code(1), 'def (', '', undefined),
    apart: fc.constantFrom(undefined, 'copy', 'no-code'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(row), async (rows) => {
      const { candidates, notes } = await runOf([...rows, { id: 'z', parents: [], code: code(2) }]);
      const ids = candidates.map((candidate) => candidate.id);
      for (const [at, { parents }] of candidates.entries())
        expect(ids.slice(0, at)).toEqual(expect.arrayContaining(parents));
      expect(ids.length + Object.values(notes.intake.apart).flat().length).toBe(rows.length + 1);
    }),
  );
});

test('a long lineage listed backwards needs no recursion', async () => {
  const rows = Array.from({ length: 20_000 }, (_, n) => ({ id: `${n}`, parents: [`${n + 1}`], code: code(0) }));
  expect((await runOf(rows)).candidates[0].origin.id).toBe('19999');
});

test('audit stores what it recognises, and refuses the rest before it writes', async () => {
  const folder = folderOf({
    'runs/one/log.jsonl': lines([{ id: 'a', code: 'fn main() {}', fitness: 1, parent_ids: [] }]),
    'other.json': { a: 1 },
    'state.pkl': 'cos\nsystem',
    'bad/programs.sqlite': 'not a database, though long enough to be taken for one',
  });
  const run = (name, options) => audit(join(folder, name), { out: join(folder, 'out'), ...options });
  await expect(run('runs')).rejects.toThrow(/Name the runs inside it, such as .*one/);
  await expect(run('other.json')).rejects.toThrow('not a file that can be audited');
  await expect(run('state.pkl')).rejects.toThrow('not a file that can be audited');
  await expect(run('bad')).rejects.toThrow('as a ShinkaEvolve database');
  await expect(run('runs/one')).rejects.toThrow('--language');
  expect(readdirSync(folder)).not.toContain('out');
  const { out } = await run('runs/one', { language: 'rust' });
  expect(readRuns(out)).toMatchObject([
    { settings: { tool: 'LLaMEA', language: 'rust' }, notes: { best: { score: 1 } } },
  ]);
});

test('an audit finds what a later report of its store finds', async () => {
  const folder = folderOf(
    checkpoint(1, [
      ['a', null, code(0), { combined_score: 0.2, spread: Number.NaN }, {}],
      ['b', 'a', code(1), { combined_score: 0.5, spread: Infinity }],
      ['c', 'a', 'def broken(', { error: 0 }],
      ['d', 'b', code(1), { combined_score: Number.NaN }],
    ]),
  );
  const result = await audit(folder, { out: join(folder, 'out') });
  expect(await report(result.out)).toEqual(result);
});

test("the mean beside an OpenEvolve evaluator's error is no score", async () => {
  const programs = [
    ['a', null, code(0), { speed: 0.2, error: 'None' }, {}],
    ['b', 'a', code(1), { ran: 0.5, error: 'Empty result' }],
    ['c', 'a', code(2), { speed: 0.3, error: 0.1 }],
  ];
  expect(outcomesOf(await imported(folderOf(checkpoint(1, programs))))).toEqual([0.2, 'crash', 0.3]);
});
