import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { changedFiles, describeEvaluator, openEvaluator } from '../../../src/problem/code/evaluator.ts';
import { ECHO, folderWith } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

const TASK = {
  'evaluator.py': `import helper\n${ECHO}`,
  'helper.py': 'rows = open("data/rows.csv")',
  'data/rows.csv': '1',
  'notes.md': 'notes',
};
const describeIn = (folder, options = {}) => describeEvaluator({ file: join(folder, 'evaluator.py') }, options);

test('the fingerprint follows the content of what the evaluator depends on, wherever it is', async () => {
  const folder = folderWith(TASK);
  const spec = await describeIn(folder);
  expect(spec.dependencies).toEqual(['data/rows.csv', 'evaluator.py', 'helper.py']);
  expect((await describeIn(folderWith({ ...TASK, 'notes.md': 'other' }))).fingerprint).toBe(spec.fingerprint);
  writeFileSync(join(folder, 'data/rows.csv'), '2');
  expect((await describeIn(folder)).fingerprint).not.toBe(spec.fingerprint);
  expect(await changedFiles(spec)).toEqual(['data/rows.csv']);
  await expect(openEvaluator(spec)).rejects.toThrow(/changed.*rows\.csv/);
});

test('secrets are withheld, and settings that only point to one are not', async () => {
  const secrets = {
    '.env.local': '',
    'a.yaml': 'llm:\r\n  API_KEY: "0123456789abcdef"\r\n',
    'b.json': '{"apiKey": "0123456789abcdef"}',
    'launch.py': 'os.environ["OPENAI_API_KEY"] = "0123456789abcdef"',
    'notes.txt': `sk-${'a1'.repeat(20)}`,
    'server.pem': '',
  };
  const harmless = {
    'c.yaml': `api_key: \${OPENAI_API_KEY}\nmax_tokens: 100000000`,
    'd.yaml': 'api_key: null\napi_key:\ntemperature: 1',
    'e.py': 'api_key = settings.api_key',
    'e.yaml': '# export OPENAI_API_KEY=sk-or-...',
  };
  const folder = folderWith({
    'evaluator.py': ECHO,
    ...secrets,
    ...harmless,
    'runs/a/best.py': '',
    'env/pyvenv.cfg': '',
  });
  symlinkSync(join(folderWith({ '.ssh/known': '' }), '.ssh/known'), join(folder, 'z-link'));
  symlinkSync(folder, join(folder, 'loop'));
  const spec = await describeIn(folder);
  expect(Object.keys(spec.files)).toEqual([...Object.keys(harmless), 'evaluator.py']);
  expect(spec.withheld).toEqual([...Object.keys(secrets), 'z-link']);
});

test('in the home folder, only the files that the evaluator names are shown', async () => {
  const home = folderWith({ ...TASK, 'Documents/taxes.txt': '' });
  vi.stubEnv('HOME', home);
  expect(Object.keys((await describeIn(home)).files)).toEqual(['data/rows.csv', 'evaluator.py', 'helper.py']);
});

test('imports that follow a change of the environment are not loaded ahead of it', async () => {
  const evaluator = `import os, jax, helper\nfrom scipy import optimize\nos.environ["OMP_NUM_THREADS"] = "1"\nimport torch\n${ECHO}`;
  const { preload } = await describeIn(folderWith({ ...TASK, 'evaluator.py': evaluator }));
  expect(preload).toEqual(['os', 'scipy', 'scipy.optimize']);
});

test.each([
  ['in a function', 'def f():\n    import numpy as np, pandas\n    return np.median([1])', ['numpy', 'numpy.ma']],
  ['after a change of the search path', 'sys.path.insert(0, ".")\nimport numpy\nnumpy.fft.fft', ['numpy', 'numpy.fft']],
  ['after a change of the environment', 'def f():\n    import numpy\nos.environ["OMP_NUM_THREADS"] = "1"', []],
])('what is loaded ahead where NumPy is imported %s', async (_, code, expected) => {
  const { preload } = await describeIn(folderWith({ 'evaluator.py': `${code}\n${ECHO}` }));
  expect(preload).toEqual(expected);
});

test('bad input is refused with its cause', async () => {
  const folder = folderWith({ 'evaluator.py': ECHO, 'empty.py': '', 'a.rb': '', 'a.js': 'module.exports = {}' });
  const refusals = {
    'empty.py': 'must define evaluate',
    'a.rb': 'as a command',
    'a.js': 'export function',
    'b.py': 'Cannot read',
  };
  for (const [name, message] of Object.entries(refusals))
    await expect(describeEvaluator({ file: join(folder, name) })).rejects.toThrow(message);
  const spec = await describeIn(folder);
  await expect(openEvaluator(spec, { limits: { timeout: 0 } })).rejects.toThrow('timeout');
  await expect(openEvaluator(spec, { grants: { buildCache: folder } })).rejects.toThrow('build cache');
  await expect(openEvaluator({ ...spec, python: join(folder, 'python') })).rejects.toThrow('--python');
});
