import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { VariationRequest } from '../../lineage/request.ts';
import { isEmbedded } from '../../model/spec.ts';
import { fenced } from '../code/asking.ts';
import { byWeight, type CodeVariationSettings, improvement } from '../code/variation.ts';
import { viewsOf } from '../code/wordings.ts';
import { consult } from '../consult.ts';
import { editableText } from '../edit/apply-reply.ts';
import { codeGaps } from './code-gaps.ts';
import { type Explorer, explorer } from './explore.ts';

/** Mutation of real code in a search. New constants in a known shape are a fair move. */
export async function codeExplorer(
  language: SourceLanguage,
  settings: CodeVariationSettings,
  brood: number,
): Promise<Explorer> {
  const { panels, templates, description, instruction, feedbackLength, maxCodeLength } = settings;
  const names = panels.map(({ models }) => models[0]!.model);
  const isSmallModel = names.every(isEmbedded);
  const codeAlone = ({ parents }: VariationRequest): object[] => [
    { parent: { code: fenced(editableText(language, parents[0]!.program), language.fenceTag) } },
  ];
  const openGap = await codeGaps(language, {
    template: templates['explore-code']!,
    isSmallModel,
    system: description,
    instruction,
    maxLength: maxCodeLength,
    views: isSmallModel ? codeAlone : (request) => viewsOf(request, language, feedbackLength),
    freeEdit: (request) => improvement(language, settings, request, names.find(isEmbedded) ?? names[0]!),
  });
  return explorer({
    openGap,
    identity: ({ canonical }) => canonical,
    brood,
    consult: (consultation, { random }, desk) =>
      consult({ models: byWeight(panels, random).models, templates }, consultation, desk, random),
  });
}
