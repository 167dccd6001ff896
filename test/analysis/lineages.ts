import { Random } from '../../src/common/random.ts';
import { loadLanguage } from '../../src/language/load.ts';
import { subtreeMutation } from '../../src/language/typed/subtree.ts';

/** A language in which each character is a token, and the skeleton ignores letter case. */
export const letters = { spec: { family: 'typed', name: 'letters' }, tokens: ({ text }) => [...text] };

export const programOf = (text) => ({ text, canonical: text, skeleton: text.toLowerCase(), size: text.length });

export const candidateOf = (id, parents, program) => ({
  id,
  parents,
  operator: parents.length > 0 ? 'llm' : 'start',
  program: typeof program === 'string' ? programOf(program) : program,
});

export const chainOf = (programs) => ({
  isChain: true,
  candidates: [...programs].map((program, id) => candidateOf(id, id > 0 ? [id - 1] : [], program)),
});

export const gridworld = await loadLanguage('gridworld');
const mutate = subtreeMutation(gridworld);

export function subtreeChain(start, steps, seed) {
  const random = new Random(seed);
  const programs = [gridworld.parse(gridworld.starts[start]).value];
  while (programs.length <= steps) programs.push(mutate(programs.at(-1), random));
  return programs;
}
