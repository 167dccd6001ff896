import { InputError } from '../../common/errors.ts';
import { restoreLanguage } from '../../language/load.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import { modelMutator, subtreeMutator, typedQuestion } from '../../operator/chain-mutation.ts';
import { chainPlan } from '../../search/chain.ts';
import type { Job, PlannedRun, Workplace } from '../job.ts';
import { subtreeBaseline } from './baseline.ts';
import type { ChainPlan } from './plan.ts';

export async function openChain({ language: spec, plan }: PlannedRun<ChainPlan>, workplace: Workplace): Promise<Job> {
  const language = (await workplace.shared(JSON.stringify(spec), () => restoreLanguage(spec))) as TypedLanguage;
  const start = language.parse(plan.start);
  if (!start.ok) throw new InputError(`The stored start is no longer valid: ${start.reason}`);
  const mutate =
    plan.operator === 'subtree'
      ? subtreeMutator(language, plan.maxDepth)
      : modelMutator(plan, typedQuestion(language, plan.templates.mutation!, plan.instruction, plan.maxDepth));
  return {
    search: (random, stored) => chainPlan(start.value, plan.length.total, random, stored),
    operators: { mutate },
    conclude({ candidates }) {
      const steps = Math.max(0, candidates.length - 1);
      const key = JSON.stringify(['baseline', spec, plan.start, steps, plan.maxDepth]);
      return { baseline: workplace.shared(key, () => subtreeBaseline(language, start.value, steps, plan.maxDepth)) };
    },
  };
}
