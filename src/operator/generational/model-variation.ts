import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Candidate } from '../../lineage/candidate.ts';
import { ok } from '../../lineage/checked.ts';
import { heritable } from '../../lineage/heritable.ts';
import type { Variation } from '../operator.ts';
import type { Adviser } from './adviser.ts';
import { type Briefing, brief } from './briefing.ts';
import { standingOf } from './classical.ts';
import { programsForm, REMARK_FORM } from './reply-forms.ts';

export interface Prompting {
  /** Prompts carry the goal, training rows and scores. In the paper they do not, so only selection steers. */
  readonly informed: boolean;
  /** The model first says what it would change, and a second call carries that out. */
  readonly chaining: boolean;
  /** The model first describes each parent, and the descriptions go into the prompt. */
  readonly summarise: boolean;
  readonly instruction?: string;
}

const SPARE_ROWS = 3;

/** Initialisation, crossover and mutation by a model. Where it fails, no child is made. */
export function modelVariation(
  adviser: Adviser,
  language: TypedLanguage,
  { goal, data }: Briefing,
  { informed, chaining, summarise, instruction }: Prompting,
): Variation {
  const rules = language.description;

  function shown(candidate: Candidate): { program: string; score?: string } {
    const score = informed ? standingOf(candidate) : undefined;
    return { program: heritable(candidate).text, score: score === undefined ? undefined : brief(score) };
  }

  return async (request, desk) => {
    const remark = async (operator: string, views: object[]): Promise<string | undefined> => {
      const advice = await adviser.ask({ operator, views, form: REMARK_FORM }, request, desk);
      return advice.ok ? advice.value.answer : undefined;
    };
    const parents: object[] = [];
    // In turn, since a replay finds a request's calls by their order.
    for (const parent of request.parents.map(shown))
      parents.push({
        ...parent,
        summary: summarise ? await remark('llm-summarise', [{ rules, ...parent }]) : undefined,
      });
    const task = informed ? { rules, goal, data: data.join('\n') } : { rules };
    const spare = { ...task, data: task.data && data.slice(0, SPARE_ROWS).join('\n'), parents };
    const views = [{ ...task, parents, examples: request.examples.map(shown) }, spare, { rules, parents }];
    const plan = chaining && parents.length > 0 ? await remark('llm-plan', views) : undefined;

    const form = programsForm(language, parents.length || 1, request.parents.map(heritable));
    const query = {
      operator: `llm-${request.kind}`,
      views: views.map((view) => ({ ...view, plan, instruction })),
      form,
    };
    const advice = await adviser.ask(query, request, desk);
    if (!advice.ok) return advice;
    const { answer, operator, model } = advice.value;
    if (answer.length < request.count) desk.fallBack(query.operator, 'bad-answer');
    return ok(answer.slice(0, request.count).map((program) => ({ program, operator, model })));
  };
}
