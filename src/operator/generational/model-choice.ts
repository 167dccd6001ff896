import { excerpt } from '../../common/suggest.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import { heritable } from '../../lineage/heritable.ts';
import type { Choice } from '../operator.ts';
import type { Adviser } from './adviser.ts';
import { brief } from './briefing.ts';
import { standingOf } from './classical.ts';
import { choicesForm } from './reply-forms.ts';

/** The characters of each program that a wording shows. The last lists the scores alone. */
const SHOWN_LENGTHS = [Infinity, 40, 0];

/** Selection, replacement and picking the best by a model. It answers by number; where it fails, the choice is random. */
export function modelChoice(adviser: Adviser, language: TypedLanguage): Choice {
  return async (request, desk) => {
    const { kind, pool, newcomers = [], count, random } = request;
    const all = [...pool, ...newcomers];
    const members = [...new Map(all.map((member) => [heritable(member).canonical, member])).values()];
    const views = SHOWN_LENGTHS.map((length) => ({
      count,
      members: members.map((member, index) => {
        const score = standingOf(member);
        const program = length > 0 ? excerpt(heritable(member).text, length) : undefined;
        return { number: index + 1, program, score: score === undefined ? 'none' : brief(score) };
      }),
    }));
    const form = choicesForm(language, members.map(heritable), count);
    const advice = await adviser.ask({ operator: `llm-${kind}`, views, form }, request, desk);
    if (advice.ok) return advice.value.answer.map((position) => members[position]!);
    return Array.from({ length: count }, () => random.pick(all));
  };
}
