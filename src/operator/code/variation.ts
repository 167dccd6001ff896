import type { Random } from '../../common/random.ts';
import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { Checked, Program } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import type { ModelSettings } from '../../model/settings.ts';
import { consult } from '../consult.ts';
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
  const { templates, instruction, feedbackLength, maxCodeLength = Infinity } = settings;
  return async (request, desk) => {
    const parent = request.parents[0]!.program;
    const { models } = byWeight(settings.panels, request.random);
    const format = settings.editFormat ?? formatFor(models[0]!.model, language, parent);
    const limit = Math.max(maxCodeLength, parent.text.length);
    const consultation = {
      operator: request.kind === 'crossover' ? 'llm-crossover' : 'llm',
      wordings: wordingsFor(request, { language, template: templates.improve!, instruction, format, feedbackLength }),
      prompt: { system: settings.description, grammar: fenceGrammar(language, format) },
      read(reply: string): Checked<Program> {
        const child = applyReply(language, parent, reply);
        const isTooLong = child.ok && child.value.text.length > limit;
        return isTooLong ? fail('constraint', `The program may have at most ${limit} characters.`) : child;
      },
    };
    const advice = await consult({ models, templates }, consultation, desk, request.random);
    if (!advice.ok) return advice;
    const { answer: program, operator, model } = advice.value;
    return ok([{ program, operator, model }]);
  };
}

function byWeight(panels: readonly WeightedPanel[], random: Random): WeightedPanel {
  let left = random.float() * panels.reduce((sum, { weight }) => sum + weight, 0);
  for (const panel of panels) {
    left -= panel.weight;
    if (left < 0) return panel;
  }
  return panels.at(-1)!;
}
