import type { Candidate, Program } from './candidate.ts';

/**
 * A candidate from its parts. A search makes them by the ten thousand, and all that reads them is several times
 * faster when each has the same fields in the same order, which copies by `...` do not.
 */
export function candidateOf(
  id: number,
  facts: Omit<Candidate, 'id' | 'program'>,
  program: Program,
  evaluation = facts.evaluation,
): Candidate {
  const { parents, operator, model, generation, island, request, estimate, origin } = facts;
  return { id, parents, program, operator, model, generation, island, request, evaluation, estimate, origin };
}

export function evaluated(candidate: Candidate, evaluation: Candidate['evaluation']): Candidate {
  return candidateOf(candidate.id, candidate, candidate.program, evaluation);
}
