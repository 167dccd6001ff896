import type { Candidate, Program, Score } from '../../lineage/candidate.ts';

export type Scored = Candidate & { readonly evaluation: Score };

export interface Feature {
  /** `complexity`, `diversity`, `score` or one of the evaluator's metrics, which wins over those. */
  readonly name: string;
  readonly bins: number;
}

export const BUILT_IN_FEATURES = ['complexity', 'diversity', 'score'];

export function isScored(candidate: Candidate): candidate is Scored {
  return candidate.evaluation?.ok === true;
}

/** Places a candidate along each feature. Diversity is taken against the start, so it costs the same all through a run. */
export function featureReader(features: readonly Feature[], start: Program): (candidate: Scored) => number[] {
  const startLines = linesIn(start);
  return ({ program, evaluation }) =>
    features.map(({ name }) => {
      const metric = evaluation.metrics?.[name];
      if (typeof metric === 'number' || typeof metric === 'boolean') return Number(metric);
      if (name === 'complexity') return Math.log1p(program.size);
      if (name === 'score') return evaluation.score;
      if (name !== 'diversity') return 0;
      const lines = linesIn(program);
      const shared = [...lines].filter((line) => startLines.has(line)).length;
      return 1 - shared / (lines.size + startLines.size - shared);
    });
}

function linesIn({ text }: Program): Set<string> {
  return new Set(text.replace(/[ \t\r]+/g, '').split('\n'));
}
