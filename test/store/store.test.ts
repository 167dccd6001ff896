import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { exportRun, readRuns } from '../../src/index.ts';
import { claimFolder } from '../../src/store/folder.ts';
import { importRun } from '../../src/store/import-run.ts';
import { StoreReader } from '../../src/store/reader.ts';
import { Store } from '../../src/store/store.ts';
import { scratch } from '../support/scratch.ts';

function stored(texts) {
  const { folder } = claimFolder(join(scratch(), 'a run'), 'audit');
  const candidates = texts.map((text, id) => ({
    id,
    parents: id > 0 ? [id - 1] : [],
    operator: 'test',
    program: { text, canonical: text, skeleton: 'S', size: 1 },
    evaluation: { ok: true, score: -1.5 },
  }));
  const store = new Store(folder, 'create');
  importRun(store, 0, { header: { command: 'audit' }, candidates });
  store.close();
  return { folder, candidates };
}

test('any text comes back as it went in, over many pages of events', () => {
  const texts = ['a\0b', '\ud800', '%s "\\', ...fc.sample(fc.string({ unit: 'binary' }), 6000)];
  const { folder, candidates } = stored(texts);
  expect(readRuns(folder)[0].candidates).toEqual(candidates);
});

test('a reader that keeps up holds what another reads from the file', () => {
  const { folder, candidates } = stored(['x']);
  const store = new Store(folder, 'write');
  const reader = new StoreReader(store).catchUp();
  reader.keepUp();
  const many = Array.from({ length: 450 }, (_, id) => ({ ...candidates[0], id }));
  for (const id of [1, 2]) importRun(store, id, { header: { command: 'audit' }, candidates: many });
  store.close();
  expect(reader.contents().runs).toEqual(readRuns(folder));
  expect(reader.contents().runs[2].candidates).toEqual(many);
});

test('the one file is the whole run as soon as the store is closed', () => {
  const { folder, candidates } = stored(['x']);
  const copy = scratch({ 'run.sqlite': readFileSync(join(folder, 'run.sqlite')) });
  expect(readRuns(copy)[0].candidates).toEqual(candidates);
});

test('a store has one writer at a time, and any number of readers', () => {
  const { folder } = stored(['x']);
  const writer = new Store(folder, 'write');
  expect(() => new Store(folder, 'write')).toThrow(/Another process/);
  expect(readRuns(folder)).toHaveLength(1);
  writer.close();
  new Store(folder, 'write').close();
});

test('a file that is no store is named as such', () => {
  const folder = scratch();
  expect(() => readRuns(folder)).toThrow(/holds no run/);
  writeFileSync(join(folder, 'run.sqlite'), 'not a database, but long enough to be taken for the header of one');
  expect(() => readRuns(folder)).toThrow(/Cannot open/);
});

test('a damaged store is named as such', () => {
  const file = readFileSync(join(stored(Array(500).fill('x')).folder, 'run.sqlite'));
  expect(() => readRuns(scratch({ 'run.sqlite': file.fill(255, 3 * 4096, 5 * 4096) }))).toThrow(/may be damaged/);
});

test('a run in a read-only folder can be read', () => {
  const { folder, candidates } = stored(['x']);
  const copy = scratch({ 'run.sqlite': readFileSync(join(folder, 'run.sqlite')) });
  const user = process.geteuid();
  chmodSync(copy, 0o555);
  // Nothing is read-only to root.
  if (user === 0) process.seteuid(65_534);
  try {
    expect(readRuns(copy)[0].candidates).toEqual(candidates);
  } finally {
    process.seteuid(user);
    chmodSync(copy, 0o700);
  }
});

test('an undone claim takes away the folders that it made, unless another run is in them', () => {
  const root = scratch();
  claimFolder(join(root, 'a', 'b', 'c'), 'chain').undo();
  expect(readdirSync(root)).toEqual([]);
  const [first] = ['b', 'c'].map((name) => claimFolder(join(root, 'a', name), 'chain'));
  first.undo();
  claimFolder(`${root}/new/../a`, 'chain').undo();
  expect(readdirSync(join(root, 'a'))).toEqual(['c']);
});

test('CSV keeps a formula from running, and a negative score a number', () => {
  const csv = [...exportRun(stored(['=1+1', '-x\n"y"']).folder, 'csv')].join('');
  const { data } = Papa.parse(csv, { header: true, skipEmptyLines: true });
  expect(data.map(({ program, score, parents }) => [program, score, parents])).toEqual([
    ["'=1+1", '-1.5', ''],
    ['\'-x\n"y"', '-1.5', '0'],
  ]);
});

test('GraphML keeps markup as text', () => {
  const graphml = [...exportRun(stored(['</data>&\0', 'b']).folder, 'graphml')].join('');
  expect(graphml).toContain('<data key="program">&#60;/data&#62;&#38;\ufffd</data>');
  expect(graphml).toContain('<edge source="r0c0" target="r0c1"/>');
});
