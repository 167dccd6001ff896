import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Program } from '../../lineage/candidate.ts';
import { isEmbedded } from '../../model/spec.ts';
import { fenced } from '../code/asking.ts';
import { type Consultation, consult, type Panel } from '../consult.ts';
import { codeGaps } from './code-gaps.ts';
import { type Explorer, explorer } from './explore.ts';
import { replacements } from './frames.ts';
import type { OpenGap, Rule } from './gap.ts';
import { typedGaps } from './typed-gaps.ts';
import { workedExamples } from './worked-examples.ts';

type ChainAsking = Panel & { readonly instruction: string; readonly without?: readonly Rule[] };

/** Explores a typed language. It only replaces subtrees, so that every node that a step adds is the model's. */
export function typedChainExplorer(
  language: TypedLanguage,
  asking: ChainAsking,
  maxDepth = language.maxDepth,
): Explorer {
  const { templates, instruction, without } = asking;
  const followsGrammar = asking.models.every(({ model, decoding }) => isEmbedded(model) && decoding === 'grammar');
  const examples = followsGrammar ? [] : workedExamples(language);
  const drawFrame = replacements(language, maxDepth);
  const views = (_: unknown, wanted: string): object[] => [
    { rules: language.description, instruction, worked: examples.filter((example) => example.wanted === wanted) },
  ];
  return chainExplorer(asking, typedGaps(language, { template: templates.explore!, drawFrame, without, views }));
}

export async function codeChainExplorer(
  language: SourceLanguage,
  asking: ChainAsking,
  question: (parent: Program) => Omit<Consultation<Program>, 'operator'>,
): Promise<Explorer> {
  const { templates, instruction, models, without } = asking;
  const gaps = await codeGaps(language, {
    without,
    template: templates['explore-code']!,
    instruction,
    isSmallModel: isEmbedded(models[0]!.model),
    views: ({ parents }) => [{ parent: { code: fenced(parents[0]!.program.text, language.fenceTag) } }],
    freeEdit: ({ parents }) => question(parents[0]!.program),
  });
  return chainExplorer(asking, gaps);
}

/** A chain wants a new skeleton. On the last try it takes a revisit, as it would otherwise end. */
function chainExplorer(panel: ChainAsking, openGap: OpenGap): Explorer {
  return explorer({
    openGap,
    identity: ({ skeleton }) => skeleton,
    brood: 1,
    refusals: panel.without?.includes('refusing') ? 0 : panel.models[0]!.retries,
    consult: (consultation, { random }, desk) => consult(panel, consultation, desk, random),
  });
}
