import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../common/errors.ts';
import { restoreLanguage } from '../../language/load.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Explorer } from '../../operator/explore/explore.ts';
import { populationExplorer } from '../../operator/explore/generational.ts';
import { Adviser } from '../../operator/generational/adviser.ts';
import type { Briefing } from '../../operator/generational/briefing.ts';
import { classicalOperators } from '../../operator/generational/classical.ts';
import { modelChoice } from '../../operator/generational/model-choice.ts';
import { modelEstimation } from '../../operator/generational/model-estimate.ts';
import { modelVariation } from '../../operator/generational/model-variation.ts';
import { termCrossover } from '../../operator/generational/term-crossover.ts';
import type { Operators } from '../../operator/operator.ts';
import { generationalPlan } from '../../search/generational.ts';
import type { Job, PlannedRun, Workplace } from '../job.ts';
import { openForage } from './forage-task.ts';
import { notesOn } from './notes.ts';
import { isSampling } from './parameters.ts';
import type { GenerationalPlan } from './plan.ts';
import { addsTerms, openRegression } from './regression-task.ts';
import type { Task } from './task.ts';

export async function openGenerational(run: PlannedRun<GenerationalPlan>, workplace: Workplace): Promise<Job> {
  const { plan } = run;
  const { language, task } = await openTask(run, workplace);
  const { parameters, forms, method } = plan;
  const breeding = {
    ...parameters,
    generations: plan.length.total,
    shots: plan.models.length > 0 ? parameters.shots : 0,
    isSampling: isSampling(method),
    isEstimated: forms.execute === 'llm' || forms.fitness === 'llm',
  };
  const operators: Operators = {};
  const briefing = { ...task.briefing, goal: [plan.description, task.briefing.goal].filter(Boolean).join('\n') };
  let adviser: Adviser;
  const explorer =
    plan.explored.length > 0
      ? populationExplorer(language, {
          ...parameters,
          template: plan.templates.explore!,
          instruction: plan.instruction,
          briefing: parameters.informed ? briefing : undefined,
          isFitted: addsTerms(plan.task),
          consult: (...question) => adviser.consult(...question),
        })
      : undefined;
  return {
    *search(random, stored) {
      // Model-backed operators remember what they were told, so a search that starts again needs new ones.
      adviser = new Adviser({ ...plan, generations: breeding.generations });
      Object.assign(operators, operatorsFor(plan, language, briefing, adviser, explorer));
      const reasonToGiveUp = (): string | undefined => adviser.reasonToGiveUp();
      const ending = yield* generationalPlan({ ...breeding, reasonToGiveUp }, random, stored);
      const reason = adviser.complaint(ending.status === 'failed');
      return reason ? { status: 'failed', reason } : ending;
    },
    operators,
    memory: explorer?.memory,
    problem: task.problem,
    conclude: ({ candidates }) => ({ notes: notesOn(candidates, plan, task, language) }),
  };
}

function operatorsFor(
  plan: GenerationalPlan,
  language: TypedLanguage,
  briefing: Briefing,
  adviser: Adviser,
  explorer?: Explorer,
): Operators {
  const { parameters, forms } = plan;
  const operators = classicalOperators(language, parameters);
  if (addsTerms(plan.task)) operators.crossover = termCrossover(language, parameters.maxDepth, operators.crossover);
  const vary = modelVariation(adviser, language, briefing, { ...parameters, instruction: plan.instruction });
  const choose = modelChoice(adviser, language);
  for (const name of ['initialise', 'crossover', 'mutate'] as const)
    if (forms[name] === 'llm') operators[name] = plan.explored.includes(name) ? explorer!.vary : vary;
  for (const name of ['select', 'replace', 'pick'] as const) if (forms[name] === 'llm') operators[name] = choose;
  return { ...operators, estimate: modelEstimation(adviser, language, briefing, forms) };
}

async function openTask(
  { language: spec, plan: { task }, seed }: PlannedRun<GenerationalPlan>,
  workplace: Workplace,
): Promise<{ language: TypedLanguage; task: Task }> {
  if (task.kind !== 'own') {
    const language = (await workplace.shared(JSON.stringify(spec), () => restoreLanguage(spec))) as TypedLanguage;
    const opened =
      task.kind === 'forage' ? openForage(task, language, seed) : openRegression(task, language, seed, workplace);
    return { language, task: opened };
  }
  const { problem } = workplace.hooks;
  if (!problem)
    throw new InputError('This run has a problem of its own. Pass it again as hooks.problem, from the library.');
  const { language, about = 'The task is a program with a high score.' } = problem;
  const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value));
  if (!isDeepStrictEqual(plain(language.spec), plain(spec)))
    throw new InputError('hooks.problem has other primitives than the problem with which this run began.');
  return {
    language,
    task: { problem, briefing: { goal: about, data: [] }, fitness: "The caller's own fitness function." },
  };
}
