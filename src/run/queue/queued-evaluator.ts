import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { InputError } from '../../common/errors.ts';
import { validate } from '../../common/validate.ts';
import type { Evaluation } from '../../lineage/candidate.ts';
import type { CandidateFiles, Evaluator, EvaluatorSpec, OpenOptions } from '../../problem/code/evaluator.ts';
import { failure } from '../../problem/code/findings.ts';
import { type Dispatcher, MOST_DEATHS } from './dispatcher.ts';
import { EVALUATIONS, evaluationSchema } from './messages.ts';

interface Scoring {
  readonly worker: string;
  readonly evaluation: Evaluation;
}

/** Scores candidates on the workers. `start` is a program that is known to get a score. */
export async function queuedEvaluator(
  dispatcher: Dispatcher,
  spec: EvaluatorSpec,
  { limits = {}, concurrency = Infinity }: Omit<OpenOptions, 'grants'>,
  start: CandidateFiles | undefined,
): Promise<Evaluator> {
  const task = await dispatcher.shipment.add(spec, start);
  const underWay = new PQueue({ concurrency });

  function tellOfTighterLimits(): void {
    for (const [, { limits: own }] of dispatcher.roster.on(EVALUATIONS))
      for (const key of ['timeout', 'memory'] as const)
        if (own[key] < (limits[key] ?? 0))
          dispatcher.tellOnce(
            `Some workers hold evaluations to --${key} ${own[key]}. For ${limits[key]}, give that to "ramify worker" too.`,
          );
  }

  async function evaluateOnce(
    files: CandidateFiles,
    signal: AbortSignal,
    shunned?: readonly string[],
  ): Promise<Scoring> {
    const work = { task, files, limits };
    const order = { route: EVALUATIONS, work, isRepeatable: true, takers: new Set<string>(), shunned };
    const ending = await underWay.add(() => dispatcher.dispatch(order, signal));
    if (limits.timeout || limits.memory) tellOfTighterLimits();
    const { worker } = ending;
    if (ending.type === 'fatal') {
      const reason = `The evaluation was given up, as ${MOST_DEATHS} workers died while they ran it.`;
      return { worker, evaluation: failure('crash', reason) };
    }
    if (ending.type !== 'done')
      throw new InputError(`No worker can run the evaluator. Worker ${worker} says: ${ending.message}`);
    return { worker, evaluation: validate(evaluationSchema, ending.value, `The result from worker ${worker}`) };
  }

  /** The workers on which a failure may be the machine's: those with less than the most room, or the start's own. */
  function suspects({ worker, evaluation }: Scoring, isStart: boolean): string[] {
    if (evaluation.ok) return [];
    const { kind } = evaluation;
    if (kind === 'timeout' || kind === 'memory') {
      const workers = dispatcher.roster.on(EVALUATIONS);
      const room = ([, beat]: (typeof workers)[number]): number =>
        Math.min(beat.limits[kind], limits[kind] ?? Infinity);
      const most = Math.max(...workers.map(room));
      const tight = workers.filter((each) => room(each) < most).map(([id]) => id);
      if (tight.includes(worker)) return tight;
    }
    return isStart && dispatcher.roster.on(EVALUATIONS).some(([id]) => id !== worker) ? [worker] : [];
  }

  return {
    async evaluate(files, signal) {
      const isStart = isDeepStrictEqual(files, start);
      const first = await evaluateOnce(files, signal);
      const shunned = suspects(first, isStart);
      // The others may be unable to run the evaluator at all.
      const orFirst = (error: unknown): Scoring | Promise<never> =>
        error instanceof InputError ? first : Promise.reject(error);
      const { worker, evaluation } =
        shunned.length > 0 ? await evaluateOnce(files, signal, shunned).catch(orFirst) : first;
      if (isStart && !evaluation.ok) dispatcher.tellOnce(`The starting program failed on worker ${worker}.`);
      return evaluation;
    },
    async close() {},
  };
}
