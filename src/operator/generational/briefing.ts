import type { Program } from '../../lineage/candidate.ts';

/** All that a prompt can know of a task. It is made from training data alone. */
export interface Briefing {
  readonly goal: string;
  /** Training examples, one a line. */
  readonly data: readonly string[];
  /** What a model needs to execute a program, or to judge its outputs. */
  readonly cases?: {
    readonly inputs: readonly string[];
    readonly targets: readonly number[];
    /** How outputs make a score, in words. */
    readonly measure: string;
    outputsOf(program: Program): readonly number[];
    scoreOf(outputs: readonly number[]): number;
  };
}

/** Digits cost a token each, and a model makes nothing of the later ones. */
export function brief(value: number): string {
  return String(Number(value.toPrecision(5)));
}
