import type { TypedLanguage } from '../../language/typed/tree.ts';
import { heritable } from '../../lineage/heritable.ts';
import { NO_ESTIMATE, type OperatorForms } from '../../lineage/notes.ts';
import type { EstimateRequest } from '../../lineage/request.ts';
import type { Desk, Estimation } from '../operator.ts';
import type { Adviser } from './adviser.ts';
import { type Briefing, brief } from './briefing.ts';
import { standingOf } from './classical.ts';
import { numbersForm } from './reply-forms.ts';

/** Execution, the fitness measure, or both by a model. It is asked once about a program, and never sees a true score. */
export function modelEstimation(
  adviser: Adviser,
  language: TypedLanguage,
  { goal, cases }: Briefing,
  forms: OperatorForms,
): Estimation {
  const rules = language.description;
  const known = new Map<string, Promise<number>>();
  const list = (values: readonly number[] = []): string => values.map(brief).join(', ');

  async function execute(request: EstimateRequest, desk: Desk): Promise<readonly number[] | undefined> {
    const { inputs, outputsOf } = cases!;
    const program = heritable(request.candidate);
    if (forms.execute === 'classical') return outputsOf(program);
    const examples = request.examples
      .map(heritable)
      .map((one) => ({ program: one.text, outputs: list(outputsOf(one)) }));
    const spare = { rules, inputs: inputs.join('\n'), count: inputs.length, program: program.text };
    const form = numbersForm('outputs', inputs.length);
    const advice = await adviser.ask(
      { operator: 'llm-execute', views: [{ ...spare, examples }, spare], form },
      request,
      desk,
    );
    return advice.ok ? advice.value.answer : undefined;
  }

  async function estimate(request: EstimateRequest, desk: Desk): Promise<number> {
    const outputs = cases ? await execute(request, desk) : [];
    if (!outputs?.every(Number.isFinite)) return NO_ESTIMATE;
    if (forms.fitness === 'classical') return Math.max(NO_ESTIMATE, cases!.scoreOf(outputs));
    const examples = request.examples.flatMap((example) => {
      const score = standingOf(example);
      return score === undefined ? [] : { program: heritable(example).text, score: brief(score) };
    });
    const program = heritable(request.candidate).text;
    const spare = { measure: cases?.measure ?? goal, targets: list(cases?.targets), program, outputs: list(outputs) };
    const query = { operator: 'llm-fitness', views: [{ ...spare, examples }, spare], form: numbersForm('score') };
    const advice = await adviser.ask(query, request, desk);
    return advice.ok ? advice.value.answer[0]! : NO_ESTIMATE;
  }

  return (request, desk) => {
    const { canonical } = heritable(request.candidate);
    if (!known.has(canonical)) known.set(canonical, estimate(request, desk));
    return known.get(canonical)!;
  };
}
