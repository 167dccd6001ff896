import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ramify } from '../support/cli.ts';
import { startProvider } from '../support/provider.ts';
import { scratch } from '../support/scratch.ts';

async function serve(respond) {
  const server = await startProvider(respond);
  onTestFinished(() => server.close());
  const args = ['chain', '--model', 'compatible:m', '--base-url', server.url, '--start', 'small', '--out', 'run'];
  return { requests: server.requests, args };
}

const flip = (prompt) => (prompt.endsWith('TURN_LEFT') ? 'TURN_RIGHT' : 'TURN_LEFT');

test('a chain prints one JSON object, sends the settings of Table 2, and writes its key nowhere', async () => {
  const cwd = scratch();
  const { requests, args } = await serve(flip);
  const keyed = [...args, '--steps', 6, '--api-key-env', 'MY_KEY', '--price', '1,2', '--json'];
  const { code, json, stdout, stderr } = await ramify(cwd, keyed, { MY_KEY: 'sk-very-secret' });
  expect(code).toBe(0);
  expect(json).toMatchObject({
    out: 'run',
    runs: [{ status: 'complete', seed: 1, calls: 6, steps: 6, uniquePrograms: 3 }],
  });
  const { tokens, cost } = json.runs[0];
  expect(cost).toBeCloseTo((tokens.input + 2 * tokens.output) / 1e6, 12);
  expect(requests[0].body).toEqual({ model: 'm', temperature: 1, max_tokens: 1024, messages: expect.any(Array) });
  expect(requests[0].headers.authorization).toBe('Bearer sk-very-secret');
  const files = readdirSync(join(cwd, 'run')).map((file) => readFileSync(join(cwd, 'run', file), 'latin1'));
  expect([stdout, stderr, ...files].join()).not.toContain('sk-very-secret');

  expect((await ramify(cwd, ['replay', 'run', '--json'])).json).toEqual(json);
  const again = await ramify(cwd, keyed, { MY_KEY: 'sk-very-secret' });
  expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining('already holds a run') });
  expect(requests).toHaveLength(6);
});

test.each([
  ['SIGINT', 130],
  ['SIGKILL', null],
])('after %s, resume loses only the call in flight', async (signal, exitCode) => {
  const cwd = scratch();
  const { requests, args } = await serve((prompt, _, index) => {
    if (index !== 4) return index === 3 ? 'JUMP' : flip(prompt);
    first.process.kill(signal);
    return { text: 'TURN_LEFT', delay: 60_000 };
  });
  const first = ramify(cwd, [...args, '--steps', 8]);
  expect((await first).code).toBe(exitCode);
  const { code, json } = await ramify(cwd, ['resume', 'run', '--json']);
  expect(code).toBe(0);
  expect(json.runs[0]).toMatchObject({ status: 'complete', steps: 8, calls: 9, failures: { 'unknown-name': 1 } });
  expect(requests).toHaveLength(10);
  expect(json.unanswered).toEqual({ calls: 1, cost: 0 });
  expect((await ramify(cwd, ['export', 'run', '--format', 'jsonl'])).stdout.trim().split('\n')).toHaveLength(10);
});

test.each([
  [['--start', 'IF(TURN_LEFT,NO_OP,NO_OP)'], /Argument 1 of IF must be of type Condition/],
  [['--start', 'medum'], /Did you mean medium/],
  [['--start', 'absent.txt'], /absent.txt does not exist/],
  [['--model', 'opnai:gpt-4o'], /Did you mean openai/],
  [['--model', 'openai:gpt-4o'], /OPENAI_API_KEY/],
  [['--steps', '-3'], /--steps: .*-3/],
  [['--steps', 'many'], /must be a number/],
  [['--stesp', '3'], /Did you mean --steps/],
])('chain %j exits 2 with the cause, and writes nothing', async (args, cause) => {
  const cwd = scratch();
  const { code, stdout, stderr } = await ramify(cwd, ['chain', ...args]);
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(cause) });
  expect(readdirSync(cwd)).toEqual([]);
});

test('a model that the server does not have is bad input, and a refused key a failed run', async () => {
  const cwd = scratch();
  const missing = await serve(() => ({ status: 404, text: 'model "m" not found' }));
  expect(await ramify(cwd, missing.args)).toMatchObject({ code: 2, stderr: expect.stringContaining('not found') });
  expect(readdirSync(cwd)).toEqual([]);
  const refusing = await serve(() => ({ status: 401, text: 'Invalid key' }));
  const { code, json } = await ramify(cwd, [...refusing.args, '--json']);
  expect([code, json.runs[0].status, refusing.requests.length]).toEqual([1, 'failed', 1]);
  expect(json.runs[0].reason).toContain('Invalid key');
});

test('audit reads a list as people save it, and names a bad line', async () => {
  const cwd = scratch({
    'clean.txt': 'TURN_LEFT\nPROGN(TURN_LEFT,NO_OP)\nTURN_LEFT\n',
    'as saved.txt': '\ufeff# my chain\r\n turn_left \r\n\r\nPROGN( TURN_LEFT, NO_OP )\r\nTURN_LEFT',
    'bad.txt': 'TURN_LEFT\n\nPROGN(TURN_LEFT)\n',
  });
  const { json } = await ramify(cwd, ['audit', 'clean.txt', 'as saved.txt', '--language', 'gridworld', '--json']);
  expect(json.runs[0]).toMatchObject({
    steps: 2,
    uniquePrograms: 2,
    graphs: { program: { cycles: { byLength: { 2: 1 } } } },
  });
  expect({ ...json.runs[1], settings: {} }).toEqual({ ...json.runs[0], settings: {} });
  expect(await ramify(cwd, ['audit', 'bad.txt'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('bad.txt, line 3'),
  });
});

test('every command has its own help', async () => {
  const { stdout } = await ramify('.', ['--help']);
  const commands = [...stdout.split('Commands:')[1].matchAll(/^ {2}(\w+)/gm)]
    .map(([, name]) => name)
    .filter((name) => name !== 'help');
  expect(commands).toEqual(expect.arrayContaining(['chain', 'audit', 'resume', 'replay', 'report', 'export']));
  for (const name of commands) expect((await ramify('.', [name, '--help'])).stdout).toContain(`Usage: ramify ${name}`);
});
