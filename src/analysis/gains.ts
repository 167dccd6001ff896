import type { Candidate } from '../lineage/candidate.ts';

/** How far a child is from its first parent. */
export const DEPTHS = ['unchanged', 'layout', 'details', 'structure', 'no-parent'] as const;
export type Depth = (typeof DEPTHS)[number];

/** What one kind of change earned. */
export interface Yield {
  children: number;
  failed: number;
  /** Children that scored higher than their first parent. */
  improved: number;
  /** Children that scored higher than every program before them. */
  newBests: number;
  /** How far those raised the best score, in all. */
  gain: number;
}

export interface Gains {
  /** Each new best, the first score included. `at` counts programs from 1. */
  readonly bests: readonly { readonly at: number; readonly score: number }[];
  readonly byOperator: ReadonlyMap<string, Yield>;
  readonly byDepth: ReadonlyMap<Depth, Yield>;
}

export function gainsOf(candidates: readonly Candidate[]): Gains {
  const byId = new Map<number | undefined, Candidate>(candidates.map((candidate) => [candidate.id, candidate]));
  const bests: { at: number; score: number }[] = [];
  const byOperator = new Map<string, Yield>();
  const byDepth = new Map<Depth, Yield>();
  for (const [position, candidate] of candidates.entries()) {
    const { evaluation, operator } = candidate;
    const parent = byId.get(candidate.parents[0]);
    const score = evaluation?.ok ? evaluation.score : -Infinity;
    const best = bests.at(-1)?.score;
    const gain = Math.max(0, score - (best ?? Infinity));
    if (score > (best ?? -Infinity)) bests.push({ at: position + 1, score });
    if (operator === 'start') continue;
    for (const earned of [yieldOf(byOperator, operator), yieldOf(byDepth, depthOf(candidate, parent))]) {
      earned.children++;
      if (evaluation?.ok === false) earned.failed++;
      if (parent?.evaluation?.ok && score > parent.evaluation.score) earned.improved++;
      if (gain > 0) earned.newBests++;
      earned.gain += gain;
    }
  }
  return { bests, byOperator, byDepth };
}

function yieldOf<Kind>(yields: Map<Kind, Yield>, kind: Kind): Yield {
  return yields.get(kind) ?? yields.set(kind, { children: 0, failed: 0, improved: 0, newBests: 0, gain: 0 }).get(kind)!;
}

function depthOf({ program }: Candidate, parent?: Candidate): Depth {
  if (!parent) return 'no-parent';
  if (program.text === parent.program.text) return 'unchanged';
  if (program.canonical === parent.program.canonical) return 'layout';
  return program.skeleton === parent.program.skeleton ? 'details' : 'structure';
}
