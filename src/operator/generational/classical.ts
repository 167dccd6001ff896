import { rampedHalfAndHalf, subtreeCrossover } from '../../language/typed/subtree.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Candidate } from '../../lineage/candidate.ts';
import { ok } from '../../lineage/checked.ts';
import { heritable } from '../../lineage/heritable.ts';
import { NO_ESTIMATE } from '../../lineage/notes.ts';
import { subtreeMutator } from '../chain-mutation.ts';
import type { Operators } from '../operator.ts';

export interface ClassicalSettings {
  readonly initialDepth: number;
  readonly maxDepth: number;
  readonly tournament: number;
  readonly elites: number;
  /** The share of its score that each token costs a program in selection. Above 0, the smaller of equals wins too. */
  readonly parsimony: number;
}

/** The score that selection follows: the model's estimate where there is one. Undefined for a failure. */
export function standingOf({ estimate, evaluation }: Candidate): number | undefined {
  if (estimate !== undefined) return estimate === NO_ESTIMATE ? undefined : estimate;
  return evaluation?.ok ? evaluation.score : undefined;
}

interface Rated {
  readonly candidate: Candidate;
  readonly merit: number;
  readonly size: number;
}

function betterFirst(one: Rated, other: Rated): number {
  if (one.merit === other.merit) return one.size - other.size;
  return one.merit > other.merit ? -1 : 1;
}

/** Ramped half-and-half, tournaments, subtree variation, and generational replacement with elites. */
export function classicalOperators(
  language: TypedLanguage,
  { initialDepth, maxDepth, tournament, elites, parsimony }: ClassicalSettings,
): Required<Omit<Operators, 'estimate'>> {
  const draw = rampedHalfAndHalf(language, Math.min(initialDepth, maxDepth));
  const cross = subtreeCrossover(language, maxDepth);

  function rated(candidate: Candidate): Rated {
    const score = standingOf(candidate);
    const size = parsimony > 0 ? heritable(candidate).size : 0;
    const merit = score === undefined ? -Infinity : score * (1 + parsimony) ** (-Math.sign(score) * size);
    return { candidate, merit, size };
  }
  const bestOf = (pool: readonly Candidate[], count: number): Candidate[] =>
    pool
      .map(rated)
      .sort(betterFirst)
      .slice(0, count)
      .map(({ candidate }) => candidate);

  return {
    initialise: ({ random }) => ok([{ program: draw(random), operator: 'ramped' }]),
    mutate: subtreeMutator(language, maxDepth),
    crossover({ parents, count, random }) {
      const children = cross(heritable(parents[0]!), heritable(parents[1]!), random);
      if (!children.ok) return children;
      return ok(children.value.slice(0, count).map((program) => ({ program, operator: 'crossover' })));
    },
    select({ pool, count, random }) {
      const rivals = pool.map(rated);
      return Array.from({ length: count }, () => {
        let winner = random.pick(rivals);
        for (let round = 1; round < tournament; round++) {
          const rival = random.pick(rivals);
          if (betterFirst(rival, winner) < 0) winner = rival;
        }
        return winner.candidate;
      });
    },
    replace({ pool, newcomers = [], count }) {
      const kept = bestOf([...new Set(pool)], Math.max(elites, count - newcomers.length));
      return bestOf(kept.concat(newcomers), count);
    },
    pick: ({ pool, count }) => bestOf(pool, count),
  };
}
