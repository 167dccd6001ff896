import { InputError } from '../../common/errors.ts';
import { restoreLanguage } from '../../language/load.ts';
import { isSource } from '../../language/source/source-language.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import { modelMutator, subtreeMutator, typedQuestion } from '../../operator/chain-mutation.ts';
import { sourceQuestion } from '../../operator/code/source-question.ts';
import { codeChainExplorer, typedChainExplorer } from '../../operator/explore/chain.ts';
import { chainPlan } from '../../search/chain.ts';
import type { Job, PlannedRun, Workplace } from '../job.ts';
import { subtreeBaseline } from './baseline.ts';
import { baselineBehaviours, countBehaviours } from './behaviours.ts';
import type { ChainPlan } from './plan.ts';

export async function openChain({ language: spec, plan }: PlannedRun<ChainPlan>, workplace: Workplace): Promise<Job> {
  const restored = await workplace.shared(JSON.stringify(spec), () => restoreLanguage(spec));
  const start = restored.parse(plan.start);
  if (!start.ok) throw new InputError(`The stored start is no longer valid: ${start.reason}`);
  const search: Job['search'] = (random, stored) => chainPlan(start.value, plan.length.total, random, stored);
  const explores = plan.operator === 'explore';
  if (isSource(restored)) {
    const question = sourceQuestion(restored, plan.templates['source-mutation']!, plan.instruction, plan.editFormat!);
    const explorer = explores ? await codeChainExplorer(restored, plan, question) : undefined;
    return { search, operators: { mutate: explorer?.vary ?? modelMutator(plan, question) }, memory: explorer?.memory };
  }
  const language = restored as TypedLanguage;
  const explorer = explores ? typedChainExplorer(language, plan, plan.maxDepth) : undefined;
  const mutate =
    explorer?.vary ??
    (plan.operator === 'subtree'
      ? subtreeMutator(language, plan.maxDepth)
      : modelMutator(plan, typedQuestion(language, plan.templates.mutation!, plan.instruction, plan.maxDepth)));
  return {
    search,
    operators: { mutate },
    memory: explorer?.memory,
    conclude({ candidates }) {
      const steps = Math.max(0, candidates.length - 1);
      const once = <T>(make: (...args: Parameters<typeof subtreeBaseline>) => T): T =>
        workplace.shared(JSON.stringify([make.name, spec, plan.start, steps, plan.maxDepth]), () =>
          make(language, start.value, steps, plan.maxDepth),
        );
      const baseline = once(subtreeBaseline);
      if (!plan.behaviours) return { baseline };
      const unique = countBehaviours(
        language,
        candidates.map(({ program }) => program),
      );
      return { baseline, notes: { behaviours: { unique, baseline: once(baselineBehaviours) } } };
    },
  };
}
