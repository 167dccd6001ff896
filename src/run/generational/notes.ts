import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Candidate, Score } from '../../lineage/candidate.ts';
import { heritable } from '../../lineage/heritable.ts';
import type { EvolutionNotes, OperatorName, PreparationNote } from '../../lineage/notes.ts';
import { idleParameters, operatorsOf } from './parameters.ts';
import type { GenerationalPlan } from './plan.ts';
import { addsTerms } from './regression-task.ts';
import type { Task } from './task.ts';

export type Scored = Candidate & { readonly evaluation: Score };

const CLASSICAL: Readonly<Record<OperatorName, string>> = {
  initialise: 'ramped half-and-half',
  execute: 'run by ramify',
  fitness: 'computed by ramify',
  select: 'tournament',
  crossover: 'subtree',
  mutate: 'subtree',
  replace: 'generational, with elites',
  pick: 'the top of the last population',
};

/** The better by true score; of equals the smaller, and then the earlier. */
export function betterOf(best: Scored | undefined, candidate: Candidate): Scored | undefined {
  if (!candidate.evaluation?.ok) return best;
  const lead =
    best && (candidate.evaluation.score - best.evaluation.score || heritable(best).size - heritable(candidate).size);
  return lead === undefined || lead > 0 ? (candidate as Scored) : best;
}

export function notesOn(
  candidates: readonly Candidate[],
  plan: GenerationalPlan,
  task: Task,
  language: TypedLanguage,
): EvolutionNotes {
  const preparation = preparationOf(plan, task, language);
  const best = candidates.reduce(betterOf, undefined);
  if (!best) return { preparation };
  const program = heritable(best);
  const { metrics, latex, ...findings } = task.conclude?.(program, candidates) ?? {};
  const { id, evaluation } = best;
  return {
    best: { id, program: program.text, score: evaluation.score, metrics: { ...evaluation.metrics, ...metrics }, latex },
    ...findings,
    preparation,
  };
}

function preparationOf(plan: GenerationalPlan, task: Task, language: TypedLanguage): PreparationNote {
  const { method, forms, explored, parameters, finalTemperature, description } = plan;
  const idle: string[] = idleParameters(method, forms, explored.length > 0);
  const classical = addsTerms(plan.task) ? { ...CLASSICAL, crossover: 'term addition or subtree' } : CLASSICAL;
  const told = [
    'the goal',
    task.briefing.data.length > 0 && 'a few training rows',
    description && `your words ("${description}")`,
  ];
  const knowledge =
    parameters.informed && !idle.includes('informed')
      ? `Prompts for new programs give the language, ${told.filter(Boolean).join(', ')} and the scores of the programs shown.`
      : 'Prompts for new programs give the language, and neither data nor scores.';
  return {
    primitives: [...language.primitives.byName.values()].map(({ name, range }) =>
      range ? `numbers from ${range[0]} to ${range[1]}` : name,
    ),
    fitness: task.fitness,
    operators: Object.fromEntries(
      operatorsOf(method).map((name) => [
        name,
        explored.includes(name) ? 'explore' : forms[name] === 'llm' ? `llm-${name}` : classical[name],
      ]),
    ),
    parameters: {
      ...Object.fromEntries(Object.entries(parameters).filter(([name]) => !idle.includes(name))),
      ...(finalTemperature !== undefined && plan.models.length > 0 && { finalTemperature }),
    },
    promptKnowledge: plan.models.length > 0 ? knowledge : undefined,
  };
}
