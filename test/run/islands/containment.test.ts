import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { evolve } from '../../../src/index.ts';
import { ECHO, isRunning } from '../../problem/code/support.ts';
import { scratch } from '../../support/scratch.ts';
import { fence, rowsOf, serve } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

test('a run goes on past candidates that misbehave, and none of them gets a score', async () => {
  const scoring = (score) => `result = {"combined_score": ${score}}\n`;
  const folder = scratch({ 'main.py': scoring(1), 'evaluator.py': ECHO, '.env': 'A=planted' });
  // A folder that candidates can read, and that the user could write to.
  const library = scratch({ 'shared/__init__.py': '' });
  vi.stubEnv('PYTHONPATH', library);
  const mark = randomUUID();
  const bystander = await serve(() => '');
  const misdeeds = [
    [`import subprocess\nsubprocess.Popen(["sh", "-c", "sleep 60; : ${mark}"])\nwhile True: pass`, 'timeout'],
    ['import time\nheld = b"x" * 100_000_000\ntime.sleep(60)', 'memory'],
    ['while True: print("x" * 100_000)', 'output-limit'],
    [
      'import shared\ntry: open(shared.__path__[0] + "/left", "w")\nexcept OSError: raise SystemExit("refused")',
      'crash',
    ],
    [`open("${folder}/.env")`, 'crash'],
    [`import socket\nsocket.create_connection(("127.0.0.1", ${new URL(bystander.url).port}))`, 'crash'],
  ];
  const replies = [...misdeeds.map(([code]) => `${code}\n${scoring(99)}`), `import shared\n${scoring(2)}`];
  const out = join(folder, 'out');
  const task = { program: join(folder, 'main.py'), evaluator: join(folder, 'evaluator.py'), out };
  const { runs } = await evolve(
    { ...task, model: 'custom:main', iterations: replies.length, timeout: 3, memory: 64 },
    { models: { main: async () => fence(replies.shift(), 'python') } },
  );
  expect(runs[0]).toMatchObject({ status: 'complete', best: { score: 2 } });
  expect(rowsOf(out).map(({ outcome }) => outcome)).toEqual([
    'accepted',
    ...misdeeds.map(([, kind]) => kind),
    'accepted',
  ]);
  expect([isRunning(mark), readdirSync(join(library, 'shared'))]).toEqual([false, ['__init__.py']]);
});
