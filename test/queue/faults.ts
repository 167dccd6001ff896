import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../../src/common/random.ts';
import { ramify } from '../support/cli.ts';
import { type ProviderAnswer, startProvider } from '../support/provider.ts';
import { type Child, PASSWORD, python, startCluster, until } from './cluster.ts';
import { Ledger } from './ledger.ts';

const FILES = {
  'task/main.py': 'value = 0\n',
  'task/evaluate.py': `import os, runpy, time, uuid
def evaluate(path):
    value, mark = runpy.run_path(path)["value"], uuid.uuid4().hex
    score = value * 37 % 101 + 1
    time.sleep(0.15)
    with open(os.environ["RAMIFY_BUILD_CACHE"] + "/evaluations", "a") as log:
        log.write(f"{mark} {value} {score}\\n")
    return {"combined_score": score, "value": value, "mark": mark}
`,
  'study.yaml': 'language: python\nstart: task/main.py\ntemperature: [0.5, 1]\nrepeats: 2\nsteps: 100000\n',
};

const EVOLVE = ['evolve', 'task/main.py', 'task/evaluate.py', '--iterations', 100_000];
export const SCENES = {
  'evolve, model on the workers': { command: EVOLVE, cap: '--max-calls' },
  'evolve, model with a key': { command: [...EVOLVE, '--api-key-env', 'PLANTED_KEY'], cap: '--max-cost' },
  'study of chains': { command: ['study', 'study.yaml'], cap: '--max-calls' },
};

const PROVIDER_FAULTS: Record<string, ProviderAnswer> = {
  '429': { status: 429, headers: { 'retry-after-ms': '100' } },
  '5xx': { status: 503 },
  hang: { delay: 3_600_000 },
  'cut-off body': { drop: 'body' },
  'empty reply': { text: '' },
};

/** Every reply claims these tokens, at a dollar for a million. With the prompt's, they are under its worst case. */
const USAGE = { prompt_tokens: 100, completion_tokens: 900 };
const PRICE_OF_A_CALL = 0.001;
const WORKERS = 3;

export interface Trial {
  readonly scene: keyof typeof SCENES;
  readonly seed: number;
  /** In each cycle every kind of fault comes once, in a seeded order and at seeded moments. */
  readonly cycles: number;
  /** How many more calls the budget allows each time that the run stops at it. */
  readonly allowance: number;
  /** A small file system to keep the store on and to fill. Without one, a file-size limit stands for a full disk. */
  readonly smallDisk?: string;
}

/** Runs the built command through faults, and throws at the first broken promise. Returns what it did. */
export async function runThroughFaults({ scene, seed, cycles, allowance, smallDisk }: Trial) {
  const random = new Random(seed);
  const cluster = await startCluster(FILES);
  const out = join(smallDisk ?? cluster.folder, `run-${seed}`);
  const ledger = new Ledger(out, join(cluster.folder, 'log', 'evaluations'));
  const due: ProviderAnswer[] = [];
  const provider = await startProvider((_, __, index) => {
    const answer = { text: python(index + 1), delay: 100, ...due.shift() };
    if (answer.status) return answer;
    ledger.bill.calls++;
    ledger.bill.cost += PRICE_OF_A_CALL;
    if (!answer.drop) ledger.replies.set(`reply-${index}`, answer.text);
    return { ...answer, model: `reply-${index}`, usage: USAGE };
  });
  const model = ['--model', 'compatible:mock', '--base-url', provider.url];
  const startWorker = (): Child => cluster.worker(...model, '--build-cache', 'log');
  const workers = Array.from({ length: WORKERS }, startWorker);

  const { command, cap } = SCENES[scene];
  const isInDollars = cap === '--max-cost';
  let calls = allowance;
  const caps = () => (isInDollars ? { calls: Infinity, cost: calls * PRICE_OF_A_CALL } : { calls, cost: Infinity });
  const start = (args: unknown[]): Child =>
    cluster.run([...args, cap, isInDollars ? caps().cost : calls], { PLANTED_KEY: 'planted-provider-key' });
  const tuning = ['--price', '1,1', '--max-tokens', 1000, '--call-timeout', 2];
  let coordinator = start([...command, ...model, ...tuning, '--out', out]);
  let stops = 0;

  /** Returns whether the coordinator ended at its cap. */
  async function checkEnd(): Promise<boolean> {
    const { stdout, stderr } = await coordinator;
    assert.doesNotMatch(
      stdout + stderr,
      new RegExp(`${PASSWORD}|planted-provider-key|\\n +at .*:\\d+|goes on from its`),
    );
    ledger.check(caps());
    const isAtCap = /cap of/.test(stdout);
    const wasEnded = coordinator.process.signalCode === 'SIGKILL' || /Cannot write/.test(stdout + stderr);
    assert.ok(isAtCap || wasEnded, `A fault that it should have outlasted ended the run: ${stdout}`);
    return isAtCap;
  }

  /** Resumes the run whenever it ends, until the condition holds. */
  const runUntil = (isTrue: () => unknown, what: string): Promise<void> =>
    until(
      async () => {
        for (const { hasEnded, said } of workers) assert.ok(!hasEnded, `A worker ended by itself: ${said}`);
        if (!coordinator.hasEnded) return isTrue();
        assert.notEqual((await coordinator).code, 2, coordinator.said);
        if (await checkEnd()) [calls, stops] = [calls + allowance, stops + 1];
        coordinator = start(['resume', out]);
        return false;
      },
      what,
      90,
    );

  async function restartRedis(isSaved: boolean): Promise<void> {
    rmSync(join(cluster.folder, 'dump.rdb'), { force: true });
    // It comes back with the jobs of a moment before, some of which have since been done.
    if (isSaved)
      execFileSync('redis-cli', ['-p', `${cluster.redis.port}`, '--no-auth-warning', '-a', PASSWORD, 'save']);
    await sleep(random.below(300));
    await cluster.redis.kill();
    await sleep(random.below(500));
    await cluster.redis.start();
  }

  const faults: Record<string, () => Promise<unknown>> = {
    async 'kill -9 of the coordinator'() {
      coordinator.process.kill('SIGKILL');
      await coordinator;
    },
    async 'kill -9 of a worker'() {
      const index = random.below(WORKERS);
      workers[index]!.process.kill('SIGKILL');
      workers[index] = startWorker();
    },
    'restart of Redis, empty': () => restartRedis(false),
    'restart of Redis, from an old snapshot': () => restartRedis(true),
    async 'full disk'() {
      const ballast = smallDisk && join(smallDisk, 'ballast');
      if (ballast) spawnSync('dd', ['if=/dev/zero', `of=${ballast}`, 'bs=4k']);
      else spawnSync('prlimit', ['--pid', `${coordinator.process.pid}`, '--fsize=0']);
      await until(() => coordinator.hasEnded, 'the run to end on a full disk');
      assert.match(coordinator.said, /Cannot write/);
      if (ballast) rmSync(ballast);
    },
  };
  for (const [name, answer] of Object.entries(PROVIDER_FAULTS)) faults[name] = async () => due.push(answer);

  const done = Object.fromEntries(Object.keys(faults).map((name) => [name, 0]));
  try {
    for (let cycle = 0; cycle < cycles; cycle++) {
      for (const left = Object.keys(faults); left.length > 0; ) {
        const [name] = left.splice(random.below(left.length), 1) as [string];
        // A fault counts only if it meets a run at work.
        const before = provider.requests.length;
        await runUntil(() => provider.requests.length > before, `work before: ${name}`);
        await sleep(random.below(150));
        await faults[name]!();
        done[name]!++;
      }
    }
    await runUntil(() => due.length === 0, "the provider's faults to be met");
    while (!(await checkEnd())) coordinator = start(['resume', out]);
    ledger.checkAllIsUsed();
    const replayed = await ramify(cluster.folder, ['replay', out]);
    assert.equal(replayed.code, 0, replayed.stderr);
    return { faults: done, ...ledger.recorded, requests: provider.requests.length, stopsAtTheCap: stops + 1 };
  } catch (error) {
    throw new Error(`${scene}, seed ${seed}. The coordinator said:\n${coordinator.said}`, { cause: error });
  } finally {
    await cluster.close();
    await provider.close();
  }
}
