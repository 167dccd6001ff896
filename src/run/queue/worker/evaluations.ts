import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { RamifyError } from '../../../common/errors.ts';
import { validate } from '../../../common/validate.ts';
import { type Evaluator, type Grants, openEvaluator } from '../../../problem/code/evaluator.ts';
import { evaluationWork, sha256, type Task, taskSchema } from '../messages.ts';
import type { WorkerSettings } from './options.ts';
import type { Shelf } from './shelf.ts';
import { type Ask, TaskCache } from './task-cache.ts';

/** Does one job. `ask` puts a question to the run that sent it. */
export type Service = (work: unknown, signal: AbortSignal, ask: Ask) => Promise<unknown>;

const SIGNAL_MS = 300;
/** A machine that breaks later fails fast, and would take most of a run's candidates with it. */
const TRUSTED_FAILURES = 10;

/** Scores candidates with the owner's interpreter and grants, within the owner's limits. */
export function evaluationService(own: WorkerSettings, grants: Grants | undefined, shelf: Shelf): Service {
  const cache = new TaskCache();
  const python = own.python?.includes('/') ? resolve(own.python) : own.python;

  return (work, signal, ask) => {
    const { task: hash, files, limits: asked } = validate(evaluationWork, work, 'The job');
    const limits = {
      timeout: Math.min(own.timeout, asked.timeout ?? Infinity),
      memory: Math.min(own.memory, asked.memory ?? Infinity),
    };
    const open = async (): Promise<Evaluator> => {
      const text = String(await ask({ type: 'task', hash }));
      if (sha256(text) !== hash) throw new RamifyError('The task does not match its hash.');
      const task = validate(taskSchema, JSON.parse(text), 'The task');
      const spec = { ...task.spec, python, folder: await cache.folderOf(hash, task, ask) };
      return selfChecking(await openEvaluator(spec, { limits, grants, concurrency: own.concurrency }), task.start);
    };
    return shelf.use([hash, limits], open, (evaluator) => evaluator.evaluate(files, signal));
  };
}

/** Keeps a fault of this machine, such as a missing package, from being recorded as the candidate's. */
function selfChecking(evaluator: Evaluator, start: Task['start']): Evaluator {
  /** How many more failures in a row are put down to their candidates. */
  let trust = 0;
  return {
    close: () => evaluator.close(),
    async evaluate(files, signal) {
      const evaluation = await evaluator.evaluate(files, signal);
      if (evaluation.ok) trust = TRUSTED_FAILURES;
      if (evaluation.ok) return evaluation;
      // A scheduler signals all of a job's processes, and the candidate may get its signal before the worker does.
      if (/SIG(TERM|KILL|INT|HUP)/.test(evaluation.reason)) await sleep(SIGNAL_MS, undefined, { signal });
      if (trust-- > 0 || !start || isDeepStrictEqual(files, start)) return evaluation;
      const check = await evaluator.evaluate(start, signal);
      if (!check.ok) throw new RamifyError(`The starting program gets no score here. ${check.reason}`);
      trust = TRUSTED_FAILURES;
      return evaluation;
    },
  };
}
