import { keyOf } from '../analysis/trace.ts';
import type { Candidate } from '../lineage/candidate.ts';
import type { JobPlan } from './job.ts';

/** Running counts of one run, for the progress display. */
export class Tally {
  readonly length: JobPlan['length'];
  done = 0;
  best: number | undefined;
  readonly skeletons = new Set<string>();

  constructor(length: JobPlan['length']) {
    this.length = length;
  }

  /** Counts from the candidates that a run already has. */
  resetTo(candidates: readonly Candidate[]): void {
    const steps = candidates.filter(({ operator }) => operator !== 'start').length;
    const done = this.length.unit === 'steps' ? steps : (candidates.at(-1)?.generation ?? 0);
    this.done = Math.min(done, this.length.total);
    for (const candidate of candidates) {
      this.entered(candidate);
      this.scored(candidate);
    }
  }

  advance(unit: JobPlan['length']['unit']): void {
    if (unit === this.length.unit && this.done < this.length.total) this.done++;
  }

  entered({ program }: Candidate): void {
    this.skeletons.add(keyOf(program.skeleton));
  }

  scored({ evaluation }: Candidate): void {
    if (evaluation?.ok) this.best = Math.max(this.best ?? -Infinity, evaluation.score);
  }
}
