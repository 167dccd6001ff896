import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadLanguage } from '../../src/language/load.ts';
import { readProgramList } from '../../src/run/audit/program-list.ts';
import { planChain } from '../../src/run/chain/plan.ts';
import { studySettings } from '../../src/run/study/file.ts';
import { planStudy } from '../../src/run/study/plan.ts';
import { csvLines } from '../../src/store/export.ts';
import { scoreOf } from '../../src/store/peers/peer-run.ts';
import { parsePythonJson } from '../../src/store/peers/python-json.ts';
import { readPeerRun } from '../../src/store/peers/recognise.ts';
import { ramify } from '../support/cli.ts';
import { startProvider } from '../support/provider.ts';
import { scratch } from '../support/scratch.ts';

const fileOf = (name, text, others = {}) => join(scratch({ [name]: text, ...others }), name);
const runsOf = async (text, others) =>
  (await planStudy(studySettings({ file: fileOf('my study.yaml', text, others) }), {}, true)).runs;

test("a language's keys are read in any spelling, and its names as they are", async () => {
  const text = 'Name:\nRoot: T\nmax-depth: "2"\nrequire_one_of: go_On\nPrimitives:\n  go_On: { Type: T }';
  const { spec } = await loadLanguage(fileOf('my language.yaml', text));
  expect(spec.definition).toMatchObject({ name: 'custom', maxDepth: 2, requireOneOf: ['go_On'] });
  await expect(loadLanguage(fileOf('a.yaml', '# soon\n'))).rejects.toThrow('a.yaml is empty.');
});

test("a study's values may be written as flags take them", async () => {
  const [run, ...more] = await runsOf('operator: Explore\nsteps: "3"\nbehaviours: no\nwithout: narrowing, Moving');
  expect(more).toEqual([]);
  expect(run.plan).toMatchObject({ length: { total: 3 }, behaviours: false, without: ['narrowing', 'moving'] });
  const swept = await runsOf('operator: subtree\nsteps: ["3", 4]');
  expect(swept.map(({ plan }) => plan.cell.varied)).toEqual([{ steps: 3 }, { steps: 4 }]);
});

test('a study is limited in programs, and in the copies of a table that it stores', async () => {
  await expect(runsOf('operator: subtree\nsteps: [50000, 60000]\nrepeats: 20')).rejects.toThrow('2,000,000 steps');
  const table = { 'a.csv': `x,y\n${'1,2\n'.repeat(10_000)}` };
  const study = 'command: evolve\ndata: a.csv\ntarget: y\ngenerations: 2\npopulation: [10, 20]\nrepeats:';
  expect((await runsOf(`${study} 25`, table))[0].plan.task.table.target).toHaveLength(10_000);
  expect(Object.keys((await runsOf(`${study} 26`, table))[0].plan.task.table)).toEqual(['hash', 'path', 'options']);
});

test('an edit format is refused for a typed language', async () => {
  await expect(planChain({ editFormat: 'diff' })).rejects.toThrow('--edit-format applies to source code');
});

test('a list of programs is as long as a chain at most', async () => {
  const language = await loadLanguage('gridworld');
  expect(() => readProgramList(fileOf('a.txt', 'TURN_LEFT\n'.repeat(100_002)), language)).toThrow('100,000 steps');
});

test('no exported cell is a formula to a spreadsheet', () => {
  expect(csvLines([['=a', ' +a', '\n@a', '＝a', -1, 'a-b']])).toBe(`"'=a","' +a","'\n@a","'＝a",-1,a-b\r\n`);
});

test('any JSON comes back, and any of it is a score or a failure', () => {
  const law = (json) => {
    expect(parsePythonJson(json)).toEqual(JSON.parse(json));
    const value = JSON.parse(json);
    if (typeof value !== 'string') expect(scoreOf(value).ok).toBe(typeof value === 'number');
  };
  fc.assert(fc.property(fc.json(), law), { examples: [['{"toString":1}'], ['[]']] });
});

test('a log is limited in nesting, in the length of a line and in unreadable rows', async () => {
  expect(() => parsePythonJson('['.repeat(1001))).toThrow('nested more than 1000 deep');
  // Quadratic work on this cut-off line would outlast the runner's patience.
  expect(() => parsePythonJson(`{"code": "${'\\"'.repeat(1e6)}`)).toThrow(SyntaxError);
  const read = (text) => readPeerRun(fileOf('trace.jsonl.gz', gzipSync(text, { level: 1 })));
  await expect(read(Buffer.alloc(65 * 2 ** 20))).rejects.toThrow('64 MB in one line');
  await expect(read('x\n'.repeat(20_000))).rejects.toThrow('10,000 unreadable rows');
});

test('a fault is named by its flag only where the flag was typed', async () => {
  const folder = scratch({ 'my task.yaml': 'problem: forage\nmaps: ten' });
  const { stderr } = await ramify(folder, ['evolve', 'my task.yaml', '--population', '0']);
  expect(stderr).toMatch(/--population: .*\nmaps: .*"ten"/);
});

test('repeats count towards the limit on programs, and an empty prompt is refused', async () => {
  await expect(planChain({ operator: 'subtree', repeats: 10_000 })).rejects.toThrow('2,000,000 steps');
  await expect(planChain({ prompts: { mutation: fileOf('a.txt', '\r\n') } })).rejects.toThrow('is empty');
});

test('a reply over the limit is a failure, and its reasoning does not count', async () => {
  const padding = 'a '.repeat(1_000_001);
  const provider = await startProvider((_, __, index) => (index ? `<think>${padding}</think>TURN_LEFT` : padding));
  const flags = ['--model', 'compatible:m', '--base-url', provider.url, '--steps', 1];
  const { code } = await ramify(scratch(), ['chain', ...flags]).finally(() => provider.close());
  expect([code, provider.requests.length]).toEqual([0, 2]);
  expect(provider.requests[1].prompt).toContain('over the limit of 2,000,000 characters');
});
