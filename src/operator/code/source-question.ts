import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { Program } from '../../lineage/candidate.ts';
import type { Consultation } from '../consult.ts';
import { applyReply, type EditFormat, editInstructions } from '../edit/apply-reply.ts';
import { render } from '../templates.ts';
import { fenced, fenceGrammar } from './asking.ts';

/** Asks for a chain's next mutation of source code. */
export function sourceQuestion(
  language: SourceLanguage,
  template: string,
  instruction: string,
  format: EditFormat,
): (parent: Program) => Omit<Consultation<Program>, 'operator'> {
  return (parent) => ({
    wordings: [
      render(template, {
        instruction,
        format: editInstructions(language, parent, format),
        parent: fenced(parent.text, language.fenceTag),
      }),
    ],
    prompt: { grammar: fenceGrammar(language, format) },
    read: (reply) => applyReply(language, parent, reply),
  });
}
