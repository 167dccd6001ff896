import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { InputError } from '../../common/errors.ts';
import { validate } from '../../common/validate.ts';
import type { CandidateFiles, Evaluator, EvaluatorSpec, OpenOptions } from '../../problem/code/evaluator.ts';
import { failure } from '../../problem/code/findings.ts';
import { type Dispatcher, MOST_DEATHS } from './dispatcher.ts';
import { EVALUATIONS, evaluationSchema } from './messages.ts';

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

  return {
    async evaluate(files, signal) {
      const order = {
        route: EVALUATIONS,
        work: { task, files, limits },
        isRepeatable: true,
        takers: new Set<string>(),
      };
      const ending = await underWay.add(() => dispatcher.dispatch(order, signal));
      if (limits.timeout || limits.memory) tellOfTighterLimits();
      if (ending.type === 'fatal')
        return failure('crash', `The evaluation was given up, as ${MOST_DEATHS} workers died while they ran it.`);
      if (ending.type !== 'done')
        throw new InputError(`No worker can run the evaluator. Worker ${ending.worker} says: ${ending.message}`);
      const evaluation = validate(evaluationSchema, ending.value, `The result from worker ${ending.worker}`);
      if (!evaluation.ok && isDeepStrictEqual(files, start))
        dispatcher.tellOnce(`The starting program failed on worker ${ending.worker}.`);
      return evaluation;
    },
    async close() {},
  };
}
