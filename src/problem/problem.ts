import type { Evaluation, Program } from '../lineage/candidate.ts';

/** Program in, score or failure out. */
export interface Problem {
  /**
   * A costly evaluation is journalled and never repeated.
   * Any other must return at once and be deterministic, as `resume` computes it again.
   */
  readonly isCostly?: boolean;
  /** A bad program is a failure value; only a fault of ramify or of the machine throws. */
  evaluate(program: Program, signal: AbortSignal): Evaluation | Promise<Evaluation>;
}
