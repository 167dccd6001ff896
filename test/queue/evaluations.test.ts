import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { readRuns, replay, resume } from '../../src/index.ts';
import { Dispatcher } from '../../src/run/queue/dispatcher.ts';
import { CHUNK_BYTES, EVALUATIONS, sha256 } from '../../src/run/queue/messages.ts';
import { python, until } from './cluster.ts';
import { startQueue } from './support.ts';

const evaluatorOf = (body) => ({
  'task/evaluate.py': `import os, runpy, time\ndef evaluate(path):\n    value = runpy.run_path(path)["value"]\n    ${body}\n`,
});
const evaluationsOf = ({ out }) => readRuns(out)[0].candidates.map(({ evaluation }) => evaluation);

test("a task's files reach a worker once, its secrets never, and the queue keeps no job", async () => {
  const data = randomBytes(2 * CHUNK_BYTES);
  const queue = await startQueue({
    'task/data/rows.bin': data,
    'task/empty': '',
    'task/score.sh': '#!/bin/sh\necho "{\\"score\\": $(cat data/rows.bin empty | wc -c)}"\n',
    'task/.env': 'TOKEN=planted-secret',
  });
  chmodSync(join(queue.folder, 'task/score.sh'), 0o755);
  const client = new Redis(queue.redis.url);
  const monitor = await client.monitor();
  onTestFinished(() => [client, monitor].forEach((each) => void each.disconnect()));
  let traffic = '';
  monitor.on('monitor', (_, args) => {
    traffic += `${args}\n`;
  });
  await queue.addWorker({ concurrency: 2 });

  const options = { evaluator: undefined, score: './score.sh', iterations: 1 };
  const both = await Promise.all([queue.evolve(options), queue.evolve({ ...options, timeout: 20 })]);
  const sent = () => traffic.split(data.subarray(0, 30).toString('base64')).length - 1;
  expect(both.map(({ runs }) => runs[0].best.score)).toEqual([data.length, data.length]);
  writeFileSync(join(queue.folder, 'task/notes.txt'), 'Another task, with the same data.');
  await queue.evolve(options);
  expect(sent()).toBe(1);
  for (const secret of ['planted-secret', btoa('TOKEN=planted-secret'), queue.folder])
    expect(traffic).not.toContain(secret);
  expect((await client.keys('*')).filter((key) => !/:(meta|id|events|marker|stalled(-check)?)$/.test(key))).toEqual([]);
});

test('a search widens to fill the workers that join, and replays as it ran', async () => {
  const queue = await startQueue(
    evaluatorOf(
      'began = time.time(); time.sleep(0.3); return {"combined_score": 1, "began": began, "ended": time.time()}',
    ),
  );
  await queue.addWorker();
  const reply = async (count) => {
    if (count === 1) await queue.addWorker({ concurrency: 5 });
    return python(count);
  };
  const result = await queue.evolve({ iterations: 30, concurrency: 1 }, { reply });
  const spans = evaluationsOf(result).map(({ metrics }) => metrics);
  const atOnce = spans.map(({ began }) => spans.filter((other) => other.began <= began && began < other.ended).length);
  expect(Math.max(...atOnce)).toBeGreaterThanOrEqual(4);
  expect((await replay(result.out)).runs[0]).toMatchObject({ status: 'complete', steps: 30, evaluations: 31 });
});

test("a run can tighten a worker's limits, but neither loosen them nor grant anything", async () => {
  const queue = await startQueue(
    evaluatorOf('time.sleep(value * 60); return {"combined_score": 1, "cache": "RAMIFY_BUILD_CACHE" in os.environ}'),
  );
  await queue.addWorker({ timeout: 2, concurrency: 2 });
  const grants = { buildCache: join(queue.folder, 'build'), noSandbox: true };
  const [loose, tight] = await Promise.all([
    queue.evolve({ iterations: 1, timeout: 1000, python: '/bin/false' }, { grants }).then(evaluationsOf),
    queue.evolve({ iterations: 1, timeout: 1.5 }).then(evaluationsOf),
  ]);
  expect(loose).toMatchObject([{ metrics: { cache: false } }, { reason: 'The program ran past the limit of 2 s.' }]);
  expect(tight[1].reason).toBe('The program ran past the limit of 1.5 s.');
  expect(queue.said.join('\n')).toMatch(/Workers use their own --python.*hold evaluations to --timeout 2/s);
});

test("a worker's own fault is never recorded as a candidate's failure", async () => {
  const queue = await startQueue(
    evaluatorOf('os.environ["RAMIFY_BUILD_CACHE"]; return {"combined_score": 1 / (value - 2)}'),
  );
  const leave = await queue.addWorker({}, { buildCache: join(queue.folder, 'build') });
  const faulty = [];
  const reply = async (count) => {
    if (count === 1) faulty.push(queue.addWorker());
    await faulty[0];
    return python(count);
  };
  const result = await queue.evolve({ iterations: 6, concurrency: 3 }, { reply });
  expect(evaluationsOf(result).flatMap(({ ok, reason }) => (ok ? [] : reason))).toEqual([
    expect.stringMatching(/ZeroDiv/),
  ]);
  expect(queue.said.join('\n')).toMatch(/leaves a job to the others: The starting program gets no score here/);

  await Promise.all([leave(), (await faulty[0])()]);
  await queue.addWorker({ python: '/no/such/python' });
  await expect(queue.evolve()).rejects.toThrow(/No worker can run the evaluator.*Cannot run \/no\/such\/python/);
  expect(existsSync(join(queue.folder, 'out-1'))).toBe(false);
});

test.each([
  ['a start that fails on one machine', 'os.environ["RAMIFY_BUILD_CACHE"]', {}],
  ["a program that passes one worker's tighter limit", 'time.sleep(value)', { timeout: 0.5 }],
])('%s is scored by another', async (name, body, own) => {
  const queue = await startQueue(evaluatorOf(`${body}; return {"combined_score": 1}`));
  await queue.addWorker({ ...own, concurrency: 4 });
  await queue.addWorker({}, { buildCache: join(queue.folder, 'build') });
  const result = await queue.evolve({ iterations: 3 }, { reply: (count) => python(0.6 + count / 100) });
  expect(
    evaluationsOf(result).map(({ ok }) => ok),
    name,
  ).toEqual(Array(4).fill(true));
});

test('a worker that breaks in mid-run does not fail every later candidate', async () => {
  const queue = await startQueue(
    evaluatorOf('os.stat(os.environ["RAMIFY_BUILD_CACHE"] + "/mounted"); return {"combined_score": 1}'),
  );
  const mounted = join(queue.folder, 'build/mounted');
  mkdirSync(mounted, { recursive: true });
  await queue.addWorker({}, { buildCache: join(queue.folder, 'build') });
  const reply = (count) => {
    rmSync(mounted, { recursive: true, force: true });
    return python(count);
  };
  const result = await queue.evolve({ iterations: 30 }, { reply });
  expect(result.runs[0]).toMatchObject({ status: 'failed', evaluations: 11 });
});

test('a run waits for its first worker, and one that leaves hands its job on', async () => {
  const queue = await startQueue(
    evaluatorOf(
      'cache = os.environ.get("RAMIFY_BUILD_CACHE")\n    if cache: open(cache + "/begun", "w"); time.sleep(600)\n    return {"combined_score": 1}',
    ),
  );
  const running = queue.evolve({ iterations: 1 });
  await until(() => queue.said.length > 0);
  expect(queue.said).toEqual([`No worker is connected. Waiting for one: ramify worker --queue ${queue.redis.url}`]);
  const leave = await queue.addWorker({}, { buildCache: join(queue.folder, 'build') });
  await until(() => existsSync(join(queue.folder, 'build/begun')));
  expect(await leave()).toBe(0);
  await queue.addWorker();
  expect((await running).runs[0]).toMatchObject({ status: 'complete', evaluations: 2 });
});

test('a stopped run goes on from its store with a larger budget, but not with a changed evaluator or twice at once', async () => {
  const queue = await startQueue();
  await queue.addWorker();
  const { out, runs } = await queue.evolve({ iterations: 4, maxCalls: 2 });
  expect(runs[0]).toMatchObject({ status: 'stopped', steps: 2 });
  rmSync(join(queue.folder, 'task/main.py'));
  let count = 2;
  const hooks = { ...queue.hooks, models: { main: async () => python(++count) } };

  const evaluator = join(queue.folder, 'task/evaluate.py');
  const text = readFileSync(evaluator);
  writeFileSync(evaluator, `${text}# changed\n`);
  await expect(resume(out, { maxCalls: 3 }, hooks)).rejects.toThrow(
    /changed or gone since the run began: .*evaluate\.py/,
  );
  writeFileSync(evaluator, text);

  const first = resume(out, { maxCalls: 3 }, hooks);
  await expect(resume(out, { maxCalls: 3 }, hooks)).rejects.toThrow(/Another process is running/);
  expect((await first).runs[0]).toMatchObject({ status: 'stopped', steps: 3 });
  const alone = await resume(out, { maxCalls: 9 }, { ...hooks, queue: undefined });
  expect(alone.runs[0]).toMatchObject({ status: 'complete', calls: 4, best: { score: 4 } });
  expect(queue.said.at(-1)).toMatch(/This run had a queue/);
});

test('a worker refuses a job whose paths or hashes are wrong, and goes on working', async () => {
  const queue = await startQueue();
  await queue.addWorker({ concurrency: 8 });
  const { signal } = new AbortController();
  const dispatcher = await Dispatcher.open(queue.redis.url, { signal, tell() {} });
  onTestFinished(() => dispatcher.close());
  const tasks = new Map();
  dispatcher.shipment.task = (hash) => tasks.get(hash);
  dispatcher.shipment.chunk = async () => btoa('content');
  async function send(spec, files = { 'main.py': '' }) {
    const whole = { contract: 'command', command: 'true', files: {}, dependencies: [], withheld: [], preload: [] };
    const text = JSON.stringify({ spec: { ...whole, fingerprint: '', ...spec }, executables: [] });
    tasks.set(sha256(text), text);
    const work = { task: sha256(text), files, limits: {} };
    return dispatcher.dispatch({ route: EVALUATIONS, work, isRepeatable: true, takers: new Set() }, signal);
  }
  const hash = sha256('content');
  const endings = await Promise.all([
    send({ files: { '../../escaped': hash } }),
    send({ files: { [join(queue.folder, 'escaped')]: hash } }),
    send({ files: { '.python-version': hash } }),
    send({ files: { data: '../../escaped' } }),
    send({ files: { data: sha256('other content') } }),
    send({ command: '../../tool' }),
    send({}, { '../escaped': '' }),
  ]);
  expect(endings.map(({ type }) => type)).toEqual(Array(7).fill('unable'));
  expect(readdirSync(queue.folder, { recursive: true }).filter((path) => path.includes('escaped'))).toEqual([]);
  const ignored = { folder: '/no/such/folder', python: '/bin/false', command: 'echo \'{"score": 2}\'' };
  expect(await send(ignored)).toMatchObject({ type: 'done', value: { score: 2 } });
});
