// How a run's rate grows with its workers, and the most jobs a second that its coordinator can handle.
// Usage, after a build, on Linux: npx tsx bench/queue/scaling.ts [WORKERS] [SECONDS]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Store } from '../../src/store/store.ts';
import { python, startCluster, until } from '../../test/queue/cluster.ts';
import { startProvider } from '../../test/support/provider.ts';

const [workerCount = 16, seconds = 15] = process.argv.slice(2).map(Number);

const SLEEPING = {
  files: {
    'task/main.py': 'value = 0\n',
    'task/evaluate.py': 'import time\ndef evaluate(path):\n    time.sleep(1)\n    return {"combined_score": 1}\n',
  },
  reply: python,
};
const INSTANT = {
  files: {
    'task/main.js': 'export const value = 0;\n',
    'task/evaluate.js': 'export function evaluate() { return { score: 1 }; }\n',
  },
  reply: (value: number): string => `\`\`\`js\nexport const value = ${value};\n\`\`\``,
};

function cpuSecondsOf(pid: number | undefined): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

/** Runs `evolve` with no flag for concurrency. A job is one evaluation, with the model call that made its candidate. */
async function measure(
  { files, reply }: typeof SLEEPING | typeof INSTANT,
  count: number,
  each: number,
  warmUp: number,
) {
  const cluster = await startCluster(files);
  const provider = await startProvider((_, __, index) => reply(index + 1));
  try {
    const workers = Array.from({ length: count }, () => cluster.worker('--concurrency', each, '--no-model'));
    await until(() => workers.every(({ said }) => said.includes('is on the queue')));
    const model = ['--model', 'compatible:mock', '--base-url', provider.url];
    const run = cluster.run(['evolve', ...Object.keys(files), ...model, '--iterations', 1e6, '--out', 'out']);
    await until(() => provider.requests.length >= warmUp, 'the workers to warm up');
    const store = new Store(join(cluster.folder, 'out'), 'read');
    const scoredAt = (): number[] => [...store.events()].flatMap(({ type, at }) => (type === 'evaluation' ? at : []));
    const sample = () => [
      provider.requests.length,
      cpuSecondsOf(run.process.pid),
      cpuSecondsOf(cluster.redis.pid),
      workers.reduce((sum, { process }) => sum + cpuSecondsOf(process.pid), 0),
    ];
    const [before, skipped] = [sample(), scoredAt().length];
    await sleep(seconds * 1000);
    const [jobs, ...cpu] = sample().map((value, index) => value - before[index]!);
    const [coordinator, redis, worker] = cpu.map((used) => (1000 * used) / jobs!) as [number, number, number];
    const times = scoredAt().slice(skipped);
    store.close();
    // Over whole rounds, as workers that began together end together.
    const rounds = count * Math.floor((times.length - 1) / count);
    return { rate: rounds / (times[rounds]! - times[0]!), coordinator, redis, worker };
  } finally {
    await cluster.close();
    await provider.close();
  }
}

const one = await measure(SLEEPING, 1, 1, 10);
console.log(`1 worker: ${one.rate.toFixed(3)} evaluations a second`);
const many = await measure(SLEEPING, workerCount, 1, 6 * workerCount);
const share = ((100 * many.rate) / (workerCount * one.rate)).toFixed(1);
console.log(`${workerCount} workers: ${many.rate.toFixed(2)}, which is ${share}% of ${workerCount} times as many`);
console.log(`CPU for each of these: ${many.worker.toFixed(1)} ms in its worker, beside Python's`);
const { rate, coordinator, redis } = await measure(INSTANT, 1, 4, 500);
console.log(`Instant evaluations: ${rate.toFixed(0)} jobs a second, with worker, model and Redis on this machine`);
console.log(`CPU for a job: coordinator ${coordinator.toFixed(2)} ms, Redis ${redis.toFixed(2)} ms`);
console.log(`The coordinator's ceiling on a core of its own: ${(1000 / coordinator).toFixed(0)} jobs a second`);
