import { types } from 'node:util';
import PQueue from 'p-queue';
import { InputError, messageOf } from '../../common/errors.ts';
import type { Evaluation, Failure } from '../../lineage/candidate.ts';
import { fail } from '../../lineage/checked.ts';
import type { Problem } from '../../problem/problem.ts';
import { definePrimitives, type Primitives, type PrimitivesDefinition, type Runner } from './own-primitives.ts';

export interface ProblemDefinition<Signature extends string, Inputs, Returns>
  extends PrimitivesDefinition<Signature, Inputs, Returns> {
  /** The task in words, for prompts. */
  readonly about?: string;
  /** Higher is better. A throw, or a result that is not finite, makes the program a failure. */
  fitness(run: Runner<Inputs, Returns>, program: string): number | PromiseLike<number>;
  /** How many calls of an `async` fitness function may be under way; 8 unless given. */
  readonly concurrency?: number;
}

/** A library user's primitives and fitness function. */
export interface OwnProblem<Run = unknown> extends Primitives<Run>, Problem {
  readonly about?: string;
}

/** A problem for `evolve`, to be passed as `hooks.problem`. */
export function defineProblem<
  Signature extends string,
  const Inputs extends Record<string, string>,
  const Returns extends string,
>(definition: ProblemDefinition<Signature, Inputs, Returns>): OwnProblem<Runner<Inputs, Returns>> {
  const { about, fitness, concurrency = 8 } = definition;
  if (typeof fitness !== 'function') throw new InputError('A problem needs a fitness function.');
  const primitives = definePrimitives(definition);
  const crashed = (error: unknown): Failure => fail('crash', `The fitness function threw: ${messageOf(error)}`);
  const evaluate: Problem['evaluate'] = (program) => {
    try {
      const score = fitness(primitives.compile(program), program.text);
      return typeof score === 'object' ? Promise.resolve(score).then(evaluationOf, crashed) : evaluationOf(score);
    } catch (error) {
      return crashed(error);
    }
  };
  if (!types.isAsyncFunction(fitness)) return { ...primitives, about, evaluate };
  const queue = new PQueue({ concurrency });
  return {
    ...primitives,
    about,
    isCostly: true,
    evaluate: (program, signal) => queue.add(async () => evaluate(program, signal), { signal }),
  };
}

export function evaluationOf(score: unknown): Evaluation {
  if (typeof score !== 'number') return fail('no-score', `The fitness must be a number, and it is ${String(score)}.`);
  return Number.isFinite(score) ? { ok: true, score: score + 0 } : fail('non-finite', `The fitness is ${score}.`);
}
