import type { Candidate } from '../lineage/candidate.ts';
import { heritable } from '../lineage/heritable.ts';
import type { Run } from '../lineage/run.ts';
import { scoreOf } from './best.ts';
import { meanOf, quantileOf } from './statistics.ts';

/** A search at one moment. Scores are true ones, and absent where no program has one. */
export interface Stage {
  /** The generation or, where there are none, the number of candidates so far less one. */
  readonly at: number;
  /** The best so far, which the population may have lost. */
  readonly best?: number;
  readonly mean?: number;
  readonly median?: number;
  /** The mean, in tokens. */
  readonly size: number;
  /** How long the generation took. */
  readonly seconds?: number;
}

/** Without generations, the latest candidates stand for the population. */
export const WINDOW = 10;

export const hasGenerations = ({ censuses }: Run): boolean => censuses.some(({ of }) => of === 'population');

export function progressOf({ candidates, censuses }: Run, isByGeneration: boolean): Stage[] {
  let best: number | undefined;
  let seen = 0;
  const stageOf = (at: number, members: readonly Candidate[], isMade: (candidate: Candidate) => boolean): Stage => {
    for (; seen < candidates.length && isMade(candidates[seen]!); seen++) {
      const score = scoreOf(candidates[seen]!);
      if (score !== undefined) best = Math.max(score, best ?? score);
    }
    const scores = members.map(scoreOf).filter((score) => score !== undefined);
    const size = meanOf(members.map((member) => heritable(member).size));
    return { at, best, size, ...(scores.length > 0 && { mean: meanOf(scores), median: quantileOf(scores, 0.5) }) };
  };
  if (!isByGeneration) {
    return candidates.map((latest, at) =>
      stageOf(at, candidates.slice(Math.max(0, at + 1 - WINDOW), at + 1), ({ id }) => id <= latest.id),
    );
  }
  const byId = new Map(candidates.map((candidate) => [candidate.id, candidate]));
  return censuses
    .filter(({ of }) => of === 'population')
    .map(({ generation, members, seconds }, index, all) => ({
      ...stageOf(
        generation,
        members.flatMap((id) => byId.get(id) ?? []),
        (candidate) => (candidate.generation ?? 0) <= generation,
      ),
      seconds: seconds - (all[index - 1]?.seconds ?? 0),
    }));
}
