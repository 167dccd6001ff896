import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { readRuns } from '../../src/index.ts';
import { ramify } from '../support/cli.ts';
import { startProvider } from '../support/provider.ts';
import { PASSWORD, python, startCluster, until } from './cluster.ts';

/** Each worker has a folder, where an evaluation says that it has begun. Those that `waits` holds for do not end. */
async function startWaiting(waits, onTestFinished) {
  const cluster = await startCluster({
    'task/main.py': 'value = 0\n',
    'task/evaluate.py': `import os, runpy, time
def evaluate(path):
    value, folder = runpy.run_path(path)["value"], os.environ["RAMIFY_BUILD_CACHE"]
    open(f"{folder}/{value}", "w")
    while ${waits}: time.sleep(0.05)
    return {"combined_score": -value}
`,
  });
  const provider = await startProvider((_, __, index) => python(index + 1));
  onTestFinished(() => Promise.all([cluster.close(), provider.close()]));
  const model = ['--model', 'compatible:mock', '--base-url', provider.url];
  return {
    ...cluster,
    worker: (name, ...flags) => cluster.worker('--build-cache', name, ...flags),
    begun: (name, value) => until(() => existsSync(join(cluster.folder, name, `${value}`)), `${value} on ${name}`),
    evolve: (...flags) =>
      cluster.run(['evolve', 'task/main.py', 'task/evaluate.py', ...model, '--out', 'out', ...flags]),
  };
}

test.concurrent('a job that kills every worker is given up, and its neighbour is not', async ({
  expect,
  onTestFinished,
}) => {
  const cluster = await startWaiting('value and not folder.endswith("w3") or value == 1', onTestFinished);
  const run = cluster.evolve('--iterations', 2, '--json');
  // Both are under way on the first two workers. On the third, whichever comes first is alone.
  for (const name of ['w1', 'w2', 'w3']) {
    const worker = cluster.worker(name, '--concurrency', 2);
    await cluster.begun(name, 1);
    if (name !== 'w3') await cluster.begun(name, 2);
    worker.process.kill('SIGKILL');
  }
  cluster.worker('also-w3');
  const { code, json } = await run;
  const { candidates } = readRuns(join(cluster.folder, 'out'))[0];
  const [fatal, neighbour] = ['1', '2'].map(
    (value) => candidates.find(({ program }) => program.text.includes(value)).evaluation,
  );
  expect([code, json.runs[0].evaluations, neighbour.score]).toEqual([0, 3, -2]);
  expect(fatal).toMatchObject({ kind: 'crash', reason: expect.stringMatching(/3 workers died/) });
});

test.concurrent('a long evaluation outlasts a restart of Redis, and the password shows nowhere', async ({
  expect,
  onTestFinished,
}) => {
  const cluster = await startWaiting('value and not os.path.exists(folder + "/go")', onTestFinished);
  const worker = cluster.worker('w');
  const run = cluster.evolve('--max-calls', 1, '--json');
  await cluster.begun('w', 1);
  await cluster.redis.kill();
  await until(() => [run, worker].every(({ said }) => said.includes('cannot be reached')));
  writeFileSync(join(cluster.folder, 'w/go'), '');
  await cluster.redis.start();
  const { json, stdout, stderr } = await run;
  expect(json.runs[0]).toMatchObject({ status: 'stopped', evaluations: 2 });
  expect(stderr).toContain(`ramify resume out --queue 'redis://:***@127.0.0.1:${cluster.redis.port}'`);

  await cluster.redis.kill();
  worker.process.kill('SIGINT');
  expect((await worker).stderr).toContain('Jobs done: 2.');
  const slips = [
    ['chain', `--qeue=${cluster.url}`],
    ['evolve', cluster.url, 'x.py'],
  ].map((args) => ramify(cluster.folder, args));
  const out = join(cluster.folder, 'out');
  const files = readdirSync(out, { withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ name }) => readFileSync(join(out, name), 'latin1'));
  const printed = (await Promise.all([worker, ...slips])).map((ended) => ended.stderr);
  for (const text of [stdout, stderr, ...printed, ...stored]) expect(text).not.toContain(PASSWORD);
});

test.concurrent('a call that is lost with its worker counts towards the cap', async ({ expect, onTestFinished }) => {
  const cluster = await startCluster({});
  const provider = await startProvider((_, __, index) => ({ text: 'x0', delay: index === 0 ? 600_000 : 0 }));
  onTestFinished(() => Promise.all([cluster.close(), provider.close()]));
  const model = ['--model', 'compatible:mock', '--base-url', provider.url];
  const worker = cluster.worker(...model);
  await until(() => worker.said);
  const run = cluster.run([
    'chain',
    '--language',
    'arithmetic',
    '--start',
    'x0 + 1',
    ...model,
    '--max-calls',
    2,
    '--json',
  ]);
  await until(() => provider.requests.length === 1);
  cluster.worker(...model);
  worker.process.kill('SIGKILL');
  const { json } = await run;
  expect([provider.requests.length, json.runs[0].calls, json.unanswered.calls]).toEqual([2, 1, 1]);
});
