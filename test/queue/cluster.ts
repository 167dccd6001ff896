import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ramify } from '../support/cli.ts';
import { startRedis } from '../support/redis.ts';

export const PASSWORD = 'planted-queue-password';
export const python = (value: unknown): string => `\`\`\`python\nvalue = ${value}\n\`\`\``;

export async function until(isTrue: () => unknown, what = String(isTrue), seconds = 60): Promise<void> {
  for (const deadline = performance.now() + seconds * 1000; !(await isTrue()); await sleep(20))
    if (performance.now() > deadline) throw new Error(`Waited ${seconds} s for ${what}.`);
}

/** A folder with these files, a Redis with a password, and the processes of the built command that use them. */
export async function startCluster(files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), 'ramify-cluster-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const redis = await startRedis(folder, () => ['--requirepass', PASSWORD]);
  const url = redis.url.replace('//', `//:${PASSWORD}@`);
  const started: ReturnType<typeof ramify>[] = [];

  function run(args: unknown[], env = {}) {
    const child = Object.assign(ramify(folder, [...args, '--queue', url], env), { said: '', hasEnded: false });
    child.process.stderr.on('data', (text) => {
      child.said += text;
    });
    child.then(() => {
      child.hasEnded = true;
    });
    started.push(child);
    return child;
  }

  return {
    folder,
    redis,
    url,
    run,
    /** Each has a cache of its own, as on a machine of its own. */
    worker: (...args: unknown[]) => run(['worker', ...args], { RAMIFY_CACHE: join(folder, `cache-${started.length}`) }),
    async close(): Promise<void> {
      for (const { process } of started) process.kill('SIGKILL');
      await Promise.all([...started, redis.kill()]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
export type Child = ReturnType<Cluster['run']>;
