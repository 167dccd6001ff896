import { subtreeMutation } from '../language/typed/subtree.ts';
import { depthOf, type TypedLanguage } from '../language/typed/tree.ts';
import type { Program } from '../lineage/candidate.ts';
import { fail, ok } from '../lineage/checked.ts';
import { heritable } from '../lineage/heritable.ts';
import { type Consultation, consult, type Panel, type Reading } from './consult.ts';
import { findProgram } from './find-program.ts';
import type { Variation } from './operator.ts';
import { render } from './templates.ts';

/** Classical subtree mutation. */
export function subtreeMutator(language: TypedLanguage, maxDepth?: number, operator = 'subtree'): Variation {
  const mutate = subtreeMutation(language, maxDepth);
  return ({ parents, random }) => ok([{ program: mutate(heritable(parents[0]!), random), operator }]);
}

/** The plain operator of "Mutation Without Variation": the model sees one parent and writes one child. */
export function modelMutator(
  panel: Panel,
  question: (parent: Program) => Omit<Consultation<Program>, 'operator'>,
): Variation {
  return async ({ parents, random }, desk) => {
    const advice = await consult(panel, { ...question(heritable(parents[0]!)), operator: 'llm' }, desk, random);
    if (!advice.ok) return advice;
    const { answer: program, operator, model } = advice.value;
    return ok([{ program, operator, model }]);
  };
}

/** Asks for a mutation of a typed program. Depth is free, as in the paper, unless `maxDepth` is given. */
export function typedQuestion(
  language: TypedLanguage,
  template: string,
  instruction: string,
  maxDepth?: number,
): (parent: Program) => Omit<Consultation<Program>, 'operator'> {
  const depthRule = `Calls may be nested at most ${maxDepth} deep.`;
  const rules = maxDepth === undefined ? language.description : `${language.description}\n${depthRule}`;
  const prompt = { grammar: `root ::= program\n${language.notation.grammar(maxDepth)}`, opening: 'New program:\n' };
  const withinDepth = (reading: Reading<Program>): Reading<Program> =>
    reading.ok && maxDepth !== undefined && depthOf(language.treeOf(reading.value)) > maxDepth
      ? { ...fail('constraint', depthRule), attempted: reading.value.text }
      : reading;
  return (parent) => ({
    wordings: [render(template, { rules, instruction, parent: parent.text })],
    prompt,
    rules,
    read: (reply) => withinDepth(findProgram(language, reply, parent)),
  });
}
