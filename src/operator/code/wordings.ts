import { excerpt } from '../../common/suggest.ts';
import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { Candidate, Evaluation } from '../../lineage/candidate.ts';
import type { VariationRequest } from '../../lineage/request.ts';
import { type EditFormat, editInstructions } from '../edit/apply-reply.ts';
import { render } from '../templates.ts';
import { editable, fenced } from './asking.ts';

const MAX_METRICS = 20;
const BRIEF_OUTPUT = 400;

export interface WordingOptions {
  readonly language: SourceLanguage;
  readonly template: string;
  readonly instruction: string;
  readonly format: EditFormat;
  /** The most characters of an evaluator's output that are shown for one program. */
  readonly feedbackLength: number;
}

export function wordingsFor(request: VariationRequest, options: WordingOptions): string[] {
  const { language, template, instruction, feedbackLength } = options;
  const format = editInstructions(language, request.parents[0]!.program, options.format);
  return [
    ...new Set(
      viewsOf(request, language, feedbackLength).map((view) => render(template, { instruction, format, ...view })),
    ),
  ];
}

/** A prompt's values in full; then with no other programs and little output; then with only the code that may change. */
export function viewsOf(
  { parents, examples }: VariationRequest,
  language: SourceLanguage,
  feedbackLength: number,
): object[] {
  const [parent, partner] = parents as [Candidate, Candidate?];
  const failure = examples.find(({ evaluation }) => !evaluation?.ok);
  const show = ({ program, evaluation }: Candidate, outputLength = 0, isWhole = false): object => ({
    code: fenced(isWhole ? program.text : editable(language, program), language.fenceTag),
    result: resultOf(evaluation!),
    output: outputOf(evaluation!, outputLength),
  });
  const little = Math.min(feedbackLength, BRIEF_OUTPUT);
  const views = [
    {
      parent: show(parent, feedbackLength, true),
      failure: failure && show(failure, feedbackLength),
      examples: examples.filter((example) => example !== failure).map((example) => show(example)),
    },
    { parent: show(parent, little, true), failure: failure && show(failure, little) },
    { parent: show(parent), partner: undefined },
  ];
  return views.map((view) => ({ partner: partner && show(partner), ...view }));
}

function resultOf(evaluation: Evaluation): string {
  if (!evaluation.ok) return `${evaluation.kind}: ${evaluation.reason}`;
  const metrics = Object.entries(evaluation.metrics ?? {}).filter(([name]) => name !== 'combined_score');
  return [['score', evaluation.score] as const, ...metrics.slice(0, MAX_METRICS)]
    .map(([name, value]) => `${name} ${typeof value === 'number' ? +value.toPrecision(8) : excerpt(`${value}`, 200)}`)
    .join(', ');
}

/** Each artifact gets an equal share, and keeps both its ends: an error is named last. */
function outputOf({ artifacts = {} }: Evaluation, length: number): string {
  const entries = Object.entries(artifacts);
  const half = Math.floor(length / entries.length / 2);
  if (entries.length === 0 || half === 0) return '';
  const cut = (text: string): string => (text.length > 2 * half ? `${text.slice(0, half)}…${text.slice(-half)}` : text);
  return fenced(entries.map(([name, text]) => `${name}: ${cut(text)}`).join('\n'));
}
