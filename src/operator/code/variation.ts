import type { Random } from '../../common/random.ts';
import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { Checked, Program } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import type { VariationRequest } from '../../lineage/request.ts';
import type { ModelSettings } from '../../model/settings.ts';
import { type Consultation, consult } from '../consult.ts';
import { applyReply, type EditFormat } from '../edit/apply-reply.ts';
import type { Variation } from '../operator.ts';
import type { Templates } from '../templates.ts';
import { fenceGrammar, formatFor } from './asking.ts';
import { wordingsFor } from './wordings.ts';

export interface WeightedPanel {
  readonly weight: number;
  /** A model, then its fallback. */
  readonly models: readonly ModelSettings[];
}

export interface CodeVariationSettings {
  readonly panels: readonly WeightedPanel[];
  readonly templates: Templates;
  /** The task in the user's words. It is the system message. */
  readonly description?: string;
  readonly instruction: string;
  /** By default, what suits the model and the parent. */
  readonly editFormat?: EditFormat;
  readonly feedbackLength: number;
  readonly maxCodeLength?: number;
}

/** Mutation and crossover of source code, by one of several models. */
export function codeVariation(language: SourceLanguage, settings: CodeVariationSettings): Variation {
  return async (request, desk) => {
    const { models } = byWeight(settings.panels, request.random);
    const operator = request.kind === 'crossover' ? 'llm-crossover' : 'llm';
    const consultation = { ...improvement(language, settings, request, models[0]!.model), operator };
    const advice = await consult({ models, templates: settings.templates }, consultation, desk, request.random);
    if (!advice.ok) return advice;
    const { answer: program, ...credit } = advice.value;
    return ok([{ program, ...credit }]);
  };
}

/** Asks a model to improve the parent in any way that it likes. */
export function improvement(
  language: SourceLanguage,
  settings: CodeVariationSettings,
  request: VariationRequest,
  model: string,
): Omit<Consultation<Program>, 'operator'> {
  const { templates, instruction, feedbackLength, maxCodeLength } = settings;
  const parent = request.parents[0]!.program;
  const format = settings.editFormat ?? formatFor(model, language, parent);
  return {
    wordings: wordingsFor(request, { language, template: templates.improve!, instruction, format, feedbackLength }),
    prompt: { system: settings.description, grammar: fenceGrammar(language, format) },
    read: (reply) => withinLength(applyReply(language, parent, reply), parent, maxCodeLength),
  };
}

/** A parent that is already over the limit may keep its length. */
export function withinLength(child: Checked<Program>, parent: Program, maxLength = Infinity): Checked<Program> {
  const limit = Math.max(maxLength, parent.text.length);
  const isTooLong = child.ok && child.value.text.length > limit;
  return isTooLong ? fail('constraint', `The program may have at most ${limit} characters.`) : child;
}

export function byWeight(panels: readonly WeightedPanel[], random: Random): WeightedPanel {
  let left = random.float() * panels.reduce((sum, { weight }) => sum + weight, 0);
  for (const panel of panels) {
    left -= panel.weight;
    if (left < 0) return panel;
  }
  return panels.at(-1)!;
}
