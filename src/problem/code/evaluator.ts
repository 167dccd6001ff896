import { join } from 'node:path';
import PQueue from 'p-queue';
import { z } from 'zod';
import { InputError, Stopped } from '../../common/errors.ts';
import { validate } from '../../common/validate.ts';
import { commandEvaluator } from './command-evaluator.ts';
import { javascriptEvaluator, readModules } from './javascript-evaluator.ts';
import { staysInside } from './paths.ts';
import { pythonEvaluator } from './python-evaluator.ts';
import { openSandbox } from './sandbox.ts';
import { withSandboxNotes } from './sandbox-notes.ts';
import type { Evaluator, EvaluatorSpec, Grants, Limits } from './spec.ts';
import { DEFAULT_LIMITS } from './spec.ts';
import { changedFiles } from './task-files.ts';

export { type DescribeOptions, describeEvaluator, type EvaluatorSource } from './describe.ts';
export type { CandidateFiles, Evaluator, EvaluatorSpec, Grants, Limits } from './spec.ts';
export { changedFiles };

export interface OpenOptions {
  readonly limits?: Partial<Limits>;
  readonly grants?: Grants;
  /** How many evaluations run at once. By default one, so that timed ones do not collide. */
  readonly concurrency?: number;
}

const settings = z.object({
  // A timer cannot wait for more than 24 days.
  timeout: z.number().positive().max(2_000_000).default(DEFAULT_LIMITS.timeout),
  memory: z.number().min(32).default(DEFAULT_LIMITS.memory),
  output: z.number().positive().default(16),
  concurrency: z.int().positive().default(1),
});

/** Makes evaluators that each score one candidate at a time. */
interface Backend {
  create(): Evaluator;
  close?(): Promise<void>;
}

/** Checks that the task is as it was described and that the sandbox works, and returns what scores candidates. */
export async function openEvaluator(spec: EvaluatorSpec, options: OpenOptions = {}): Promise<Evaluator> {
  const { concurrency, ...limits } = validate(settings, { ...options.limits, concurrency: options.concurrency });
  checkPaths([...Object.keys(spec.files), ...spec.dependencies]);
  const changed = (await changedFiles(spec)).map((path) => join(spec.folder, path));
  if (changed.length > 0)
    throw new InputError(`The evaluator's files have changed or gone since the run began: ${changed.join(', ')}.`);
  const backend = await openBackend(spec, limits, options.grants ?? {});
  const queue = new PQueue({ concurrency });
  const idle: Evaluator[] = [];
  const unfinished = new Set<AbortController>();
  let closed: Stopped | undefined;
  return {
    async evaluate(files, signal) {
      signal.throwIfAborted();
      if (closed) throw closed;
      checkPaths(Object.keys(files));
      const job = new AbortController();
      const abort = (): void => job.abort(signal.reason);
      signal.addEventListener('abort', abort);
      unfinished.add(job);
      // The queue may drop a job that waits, but one that runs keeps its place until its processes are dead.
      const waiting = new AbortController();
      const leave = (): void => waiting.abort(job.signal.reason);
      job.signal.addEventListener('abort', leave);
      try {
        const evaluation = await queue.add(
          async () => {
            job.signal.removeEventListener('abort', leave);
            const slot = idle.pop() ?? backend.create();
            return slot.evaluate(files, job.signal).finally(() => idle.push(slot));
          },
          { signal: waiting.signal },
        );
        return withSandboxNotes(evaluation, spec, options.grants);
      } finally {
        signal.removeEventListener('abort', abort);
        unfinished.delete(job);
      }
    },
    async close() {
      closed = new Stopped('The evaluator was closed.');
      for (const job of unfinished) job.abort(closed);
      await queue.onIdle();
      await Promise.all(idle.splice(0).map((slot) => slot.close()));
      await backend.close?.();
    },
  };
}

async function openBackend(spec: EvaluatorSpec, limits: Limits, grants: Grants): Promise<Backend> {
  if (spec.contract === 'javascript') {
    const setup = readModules(spec, limits);
    return { create: () => javascriptEvaluator(setup) };
  }
  const sandbox = await openSandbox(spec, limits, grants);
  return {
    create: () => (spec.contract === 'command' ? commandEvaluator(spec, sandbox) : pythonEvaluator(spec, sandbox)),
    close: sandbox.snapshot.remove,
  };
}

function checkPaths(paths: readonly string[]): void {
  const stray = paths.find((path) => !staysInside(path));
  if (stray !== undefined) throw new InputError(`"${stray}" is not a relative path inside the task's folder.`);
}
