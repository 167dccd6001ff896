import type { Evaluation, Program } from '../lineage/candidate.ts';

/** Program in, score or failure out. */
export interface Problem {
  /**
   * A bad program is a failure value; only a fault of ramify or of the machine throws.
   * An evaluation that returns a promise is taken to be costly: it is journalled and never repeated.
   * One that returns at once must be deterministic, as `resume` computes it again.
   */
  evaluate(program: Program, signal: AbortSignal): Evaluation | Promise<Evaluation>;
  close?(): Promise<void>;
}
