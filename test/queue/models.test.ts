import { join } from 'node:path';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test, vi } from 'vitest';
import { chain, evolve, race, study, worker } from '../../src/index.ts';
import { serve } from '../run/islands/support.ts';
import { until } from './cluster.ts';
import { startQueue } from './support.ts';

const loaded = vi.hoisted(() => []);
vi.mock('../../src/model/embedded/embedded.ts', () => ({
  async openEmbedded(name) {
    loaded.push(name);
    const reply = { finish: 'stop', version: name, tokens: { input: 1, output: 1 }, cost: 0, seconds: 0, sent: {} };
    return { modelFor: () => async (prompt) => ({ ...reply, text: `x0 + ${prompt.seed % 1000}` }), async close() {} };
  },
}));

const CHAIN = { language: 'arithmetic', start: 'x0 + 1', steps: 4, model: 'compatible:mock' };
const formulas = () => serve((_, __, index) => ({ text: `x0 * ${index + 2}`, delay: 30 }));
const served = ({ url }) => ({ models: ['compatible:mock'], baseUrl: url });

test("a study's chains spread over the workers, and each calls its own server", async () => {
  const queue = await startQueue();
  const [named, ...own] = await Promise.all([formulas(), formulas(), formulas()]);
  for (const provider of own) await queue.addWorker(served(provider));
  const options = { ...CHAIN, baseUrl: named.url, temperature: [0.5, 1], repeats: 2, out: join(queue.folder, 'out') };
  const { runs } = await study(options, queue.hooks);
  expect(runs.map(({ status, calls }) => [status, calls])).toEqual(Array(4).fill(['complete', 4]));
  expect(named.requests).toEqual([]);
  for (const { requests } of own) expect(requests.length).toBeGreaterThan(0);
  const temperatures = own.flatMap(({ requests }) => requests.map(({ body }) => body.temperature));
  expect(temperatures.sort()).toEqual([...Array(8).fill(0.5), ...Array(8).fill(1)]);
});

test('more than the usual 8 calls are in flight where the workers have room', async () => {
  const queue = await startQueue();
  const provider = await serve(async () => {
    await until(() => provider.requests.length === 12);
    return 'x0';
  });
  await queue.addWorker({ ...served(provider), concurrency: 12 });
  const options = { ...CHAIN, baseUrl: provider.url, steps: 1, repeats: 12, out: join(queue.folder, 'out') };
  expect((await chain(options, queue.hooks)).runs.map(({ steps }) => steps)).toEqual(Array(12).fill(1));
});

test('a worker loads the embedded model that its owner names, and no other', async () => {
  const queue = await startQueue();
  await queue.addWorker();
  const entrants = { ...CHAIN, model: 'local', instructions: ['Change it.', 'Vary it.'], out: join(queue.folder, 'a') };
  expect((await race(entrants, queue.hooks)).runs.map(({ status }) => status)).toEqual(['complete', 'complete']);

  const stop = new AbortController();
  const other = { ...CHAIN, model: 'local:/models/other.gguf', out: join(queue.folder, 'b') };
  const waiting = chain(other, { ...queue.hooks, signal: stop.signal });
  await until(() => /No worker that serves.* --model local:\/models\/other.gguf$/.test(queue.said.at(-1)));
  stop.abort();
  const result = await waiting;
  expect([result.runs[0].status, result.unanswered, loaded.length]).toEqual(['stopped', undefined, 1]);
});

test('a model with a key is called by the run itself, and nothing of it reaches the queue', async () => {
  const queue = await startQueue();
  vi.stubEnv('PLANTED_KEY', 'planted-provider-key');
  vi.stubEnv('OPENAI_API_KEY', 'planted-provider-key');
  const [keyed, own] = await Promise.all([formulas(), formulas()]);
  await queue.addWorker(served(own));
  const client = new Redis(queue.redis.url);
  const monitor = await client.monitor();
  onTestFinished(() => [client, monitor].forEach((each) => void each.disconnect()));
  const traffic = [];
  monitor.on('monitor', (_, args) => traffic.push(args));
  const options = { ...CHAIN, baseUrl: keyed.url, apiKeyEnv: 'PLANTED_KEY', maxCalls: 9, out: join(queue.folder, 'a') };
  await chain(options, queue.hooks);
  expect([keyed.requests.length, own.requests.length]).toEqual([4, 0]);
  expect(String(traffic)).not.toMatch(/planted|x0/i);
  expect(queue.said.join('\n')).toMatch(/All of this runs on this machine/);
  for (const model of ['openai:gpt-5-mini', 'custom:mine'])
    await expect(worker({ queue: queue.redis.url, models: [model] })).rejects.toThrow(/only models that need no key/);
});

test('a server that no worker has is called by the run, and one that is down on a worker by the others', async () => {
  const queue = await startQueue({
    'data.csv': `x0,y\n${Array.from({ length: 20 }, (_, x) => [x, 2 * x]).join('\n')}`,
  });
  const [here, good, down] = await Promise.all([formulas(), formulas(), formulas()]);
  await down.close();
  await queue.addWorker();
  await chain({ ...CHAIN, baseUrl: here.url, out: join(queue.folder, 'a') }, queue.hooks);
  expect(here.requests).toHaveLength(4);

  for (const provider of [down, good]) await queue.addWorker(served(provider));
  const table = { data: join(queue.folder, 'data.csv'), method: 'llm-variation', population: 4, generations: 1 };
  const options = { ...table, target: 'y', model: 'compatible:mock', baseUrl: down.url, out: join(queue.folder, 'b') };
  const { runs, unanswered } = await evolve({ ...options, retries: 0 }, queue.hooks);
  expect([runs[0].status, runs[0].calls, unanswered]).toEqual(['complete', good.requests.length, undefined]);
  expect(good.requests.length).toBeGreaterThan(0);
});
