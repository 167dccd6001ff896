import type { Candidate, Metrics } from '../lineage/candidate.ts';
import type { Run } from '../lineage/run.ts';

/** A candidate with what it earned. */
export interface Scored {
  readonly id: number;
  readonly program: string;
  /** The true score; higher is better. */
  readonly score: number;
  readonly metrics: Metrics;
  /** For a formula. */
  readonly latex?: string;
}

/** What a search picked as its best, which may have no true score. */
export interface Picked extends Pick<Scored, 'id' | 'program'> {
  readonly score: number | null;
  /** The score as a model guessed it. */
  readonly estimate?: number;
}

export const scoreOf = ({ evaluation }: Candidate): number | undefined =>
  evaluation?.ok ? evaluation.score : undefined;

/** The text that earned the score, where scoring fitted or simplified the program. */
export const textOf = ({ evaluation, program }: Candidate): string =>
  ((evaluation?.ok && evaluation.refined) || program).text;

/** The best by true score. A run notes it when it ends; after a kill the note is missing or out of date. */
export function bestOf({ candidates, notes, status }: Run): Scored | undefined {
  if (notes.best && status !== 'unfinished') return notes.best as Scored;
  let best: Scored | undefined;
  for (const candidate of candidates) {
    const { id, evaluation } = candidate;
    if (!evaluation?.ok || (best && evaluation.score <= best.score)) continue;
    best = { id, program: textOf(candidate), score: evaluation.score, metrics: evaluation.metrics ?? {} };
  }
  return best;
}

export function pickOf({ candidates, censuses }: Run): Picked | undefined {
  const id = censuses.findLast(({ of }) => of === 'pick')?.members[0];
  const picked = candidates.find((candidate) => candidate.id === id);
  return (
    picked && { id: picked.id, program: textOf(picked), score: scoreOf(picked) ?? null, estimate: picked.estimate }
  );
}
