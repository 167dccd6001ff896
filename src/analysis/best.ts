import type { Candidate } from '../lineage/candidate.ts';
import { heritable } from '../lineage/heritable.ts';
import { type BestNote, type EvolutionNotes, NO_ESTIMATE } from '../lineage/notes.ts';
import type { Run } from '../lineage/run.ts';

/** What a search picked as its best, which may have no true score. */
export interface Picked extends Pick<BestNote, 'id' | 'program'> {
  readonly score: number | null;
  /** The score as a model guessed it. */
  readonly estimate?: number;
}

export const scoreOf = ({ evaluation }: Candidate): number | undefined =>
  evaluation?.ok ? evaluation.score : undefined;

export const estimateOf = ({ estimate }: Candidate): number | undefined =>
  estimate === NO_ESTIMATE ? undefined : estimate;

/** A run writes its notes when it ends, so after a kill they are missing or, if it had been resumed, out of date. */
export const resultsOf = ({ notes, status }: Run): EvolutionNotes => (status === 'unfinished' ? {} : notes);

/** Those that may be the best. Islands confirm one by a second evaluation before they pick it; until then its score may be luck. */
export function contendersOf({ candidates, censuses, plan }: Run): readonly Candidate[] {
  if (plan.job !== 'islands') return candidates;
  const picked = new Set(censuses.flatMap(({ members }) => members));
  return candidates.filter(({ id }) => picked.has(id));
}

/** The best by true score. */
export function bestOf(run: Run): BestNote | undefined {
  let { best } = resultsOf(run);
  if (best) return best;
  for (const candidate of contendersOf(run)) {
    const { id, evaluation } = candidate;
    if (!evaluation?.ok || (best && evaluation.score <= best.score)) continue;
    best = { id, program: heritable(candidate).text, score: evaluation.score, metrics: evaluation.metrics ?? {} };
  }
  return best;
}

/** The search's own choice of the best, where a model or its estimates made it. */
export function pickOf({ candidates, censuses, calls }: Run): Picked | undefined {
  if (!calls.some(({ operator }) => /^llm-(pick|fitness|execute)/.test(operator))) return undefined;
  const id = censuses.findLast(({ of }) => of === 'pick')?.members[0];
  const picked = candidates.find((candidate) => candidate.id === id);
  return (
    picked && {
      id: picked.id,
      program: heritable(picked).text,
      score: scoreOf(picked) ?? null,
      estimate: estimateOf(picked),
    }
  );
}

/** The line of first parents that ends in a candidate, oldest first. */
export function ancestryOf({ candidates }: Run, id: number): Candidate[] {
  const line: Candidate[] = [];
  let wanted: number | undefined = id;
  for (const candidate of candidates.toReversed()) {
    if (candidate.id !== wanted) continue;
    line.push(candidate);
    wanted = candidate.parents[0];
  }
  return line.reverse();
}
