import type { Candidate, Program } from '../../lineage/candidate.ts';
import { heritable } from '../../lineage/heritable.ts';

/** Programs with the same key count as one visit. */
export type Identity = (program: Program) => string;

/** Where a run has been. It is told of candidates in the order of the journal, so a resume rebuilds it exactly. */
export class Memory {
  readonly identity: Identity;
  /** For each key, how many were known before it. */
  #ranks = new Map<string, number>();

  constructor(identity: Identity) {
    this.identity = identity;
  }

  /** Begins anew from a run's stored candidates. */
  resetTo(candidates: readonly Candidate[]): void {
    this.#ranks = new Map();
    for (const candidate of candidates) this.saw(candidate);
  }

  saw(candidate: Candidate): void {
    const key = this.identity(heritable(candidate));
    if (!this.#ranks.has(key)) this.#ranks.set(key, this.#ranks.size);
  }

  /** A test that later candidates do not change, so that it does not matter when a reply arrives. */
  noveltyNow(): (program: Program) => boolean {
    const ranks = this.#ranks;
    const known = ranks.size;
    return (program) => (ranks.get(this.identity(program)) ?? known) >= known;
  }
}
