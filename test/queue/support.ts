import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { evolve, worker } from '../../src/index.ts';
import { startRedis } from '../support/redis.ts';
import { scratch } from '../support/scratch.ts';
import { python, until } from './cluster.ts';

export const TASK = {
  'task/main.py': 'value = 0\n',
  'task/evaluate.py':
    'import runpy\ndef evaluate(path):\n    return {"combined_score": runpy.run_path(path)["value"]}\n',
};

/** A Redis, and workers and runs in this process. */
export async function startQueue(files = {}, flags = undefined) {
  const folder = scratch({ ...TASK, ...files });
  vi.stubEnv('RAMIFY_CACHE', join(folder, 'cache'));
  const redis = await startRedis(folder, flags);
  const leavers = [];
  onTestFinished(async () => {
    await Promise.all(leavers.map((leave) => leave()));
    await redis.kill();
    vi.unstubAllEnvs();
  });
  const said = [];
  const hooks = { queue: redis.url, onNotice: ({ text }) => said.push(text) };
  let runs = 0;
  return {
    folder,
    redis,
    hooks,
    said,
    /** Resolves, once the worker is on the queue, to what makes it leave and gives its count of jobs. */
    async addWorker(options = {}, grants = {}) {
      const stop = new AbortController();
      let hasJoined = false;
      const onNotice = () => {
        hasJoined = true;
      };
      const ended = worker({ queue: hooks.queue, ...options }, { signal: stop.signal, grants, onNotice });
      await Promise.race([ended, until(() => hasJoined)]);
      const leave = async () => {
        stop.abort();
        return (await ended).jobs;
      };
      leavers.push(leave);
      return leave;
    },
    /** The model writes `value = 1`, then `value = 2`, and so on, unless `reply` is given. */
    evolve(options = {}, { reply = (count) => python(count), ...more } = {}) {
      let count = 0;
      const task = { program: join(folder, 'task/main.py'), evaluator: join(folder, 'task/evaluate.py') };
      return evolve(
        { ...task, model: 'custom:main', iterations: 3, out: join(folder, `out-${runs++}`), ...options },
        { ...hooks, models: { main: async () => reply(++count) }, ...more },
      );
    },
  };
}
