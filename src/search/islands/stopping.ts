import type { Candidate, Checked } from '../../lineage/candidate.ts';
import type { Ending } from '../../lineage/run.ts';
import { isScored, type Scored } from './features.ts';

export interface StoppingRules {
  readonly targetScore?: number;
  /** Iterations in a row that may bring no gain. */
  readonly patience?: number;
  /** The least rise that counts as a gain. */
  readonly minGain: number;
  /** The metric in which gains are looked for, if not the score. */
  readonly patienceMetric?: string;
}

const MAX_UNUSABLE = 20;

/** Decides when a search ends before its last iteration. */
export class Stopping {
  ending: Ending | undefined;
  readonly #rules: StoppingRules;
  #record = -Infinity;
  #sinceGain = 0;
  #unusable = 0;

  constructor(rules: StoppingRules) {
    this.#rules = rules;
  }

  sawBest({ evaluation: { score } }: Scored): void {
    const { targetScore = Infinity } = this.#rules;
    if (score >= targetScore)
      this.ending = { status: 'complete', reason: `The target score of ${targetScore} is reached.` };
  }

  /** Whether the candidate is a gain. If so, it sets the mark for the next. */
  sawCandidate(candidate: Candidate): boolean {
    if (!isScored(candidate)) return false;
    const { patienceMetric = '', minGain } = this.#rules;
    const metric = candidate.evaluation.metrics?.[patienceMetric];
    const value = typeof metric === 'number' ? metric : candidate.evaluation.score;
    const isGain = value > this.#record && value - this.#record >= minGain;
    if (isGain) this.#record = value;
    return isGain;
  }

  sawIteration(child: Checked<Candidate>): void {
    const { patience = Infinity } = this.#rules;
    this.#unusable = child.ok ? 0 : this.#unusable + 1;
    this.#sinceGain = child.ok && this.sawCandidate(child.value) ? 0 : this.#sinceGain + 1;
    if (!child.ok && this.#unusable >= MAX_UNUSABLE) {
      const reason = `The model gave no usable program in ${MAX_UNUSABLE} iterations in a row, repairs included. Try another model or --edit-format. The last fault: ${child.reason}`;
      this.ending ??= { status: 'failed', reason };
    }
    if (this.#sinceGain >= patience)
      this.ending ??= { status: 'complete', reason: `${patience} iterations in a row brought no gain.` };
  }
}
