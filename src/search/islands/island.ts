import type { Random } from '../../common/random.ts';
import type { Candidate } from '../../lineage/candidate.ts';
import type { Feature, Scored } from './features.ts';

export interface Elite {
  readonly candidate: Scored;
  /** Its value for each feature. */
  readonly point: readonly number[];
}

/** With this power, the best of 16 members is the parent half of the time. */
const RANK_BIAS = 4;

/**
 * A MAP-Elites archive: the best program of each cell of a grid over the features.
 * The grid spans the members' own range, so no scale has to be known beforehand.
 */
export class Island {
  /** The best first. */
  elites: readonly Elite[] = [];
  readonly #features: readonly Feature[];
  readonly #capacity: number;

  constructor(features: readonly Feature[], capacity: number) {
    this.#features = features;
    this.#capacity = capacity;
  }

  /** The work depends on the capacity alone. On a tie the elder stays, so the best is never evicted. */
  add(newcomer: Elite): void {
    const { program, evaluation } = newcomer.candidate;
    if (this.elites.some(({ candidate }) => candidate.program.canonical === program.canonical)) return;
    const rank = this.elites.findLastIndex(({ candidate }) => candidate.evaluation.score >= evaluation.score) + 1;
    const contenders = this.elites.toSpliced(rank, 0, newcomer);
    const cells = contenders.map(() => '');
    for (const [axis, { bins }] of this.#features.entries()) {
      const values = contenders.map(({ point }) => point[axis]!);
      const low = Math.min(...values);
      const span = Math.max(...values) - low || 1;
      for (const [index, value] of values.entries())
        cells[index] += `${Math.min(bins - 1, Math.floor(((value - low) / span) * bins))},`;
    }
    const taken = new Set<string>();
    this.elites = contenders
      .filter((_, index) => !taken.has(cells[index]!) && taken.add(cells[index]!))
      .slice(0, this.#capacity);
  }

  /** Any member with the chance `exploration`, and otherwise most likely one of the best. */
  parent(exploration: number, random: Random, except?: Candidate): Scored | undefined {
    const pool = this.elites.filter(({ candidate }) => candidate !== except);
    const bias = random.chance(exploration) ? 1 : RANK_BIAS;
    return pool[Math.floor(random.float() ** bias * pool.length)]?.candidate;
  }

  /** The best few, then some at random whose shapes are not shown yet. */
  examples(parents: readonly Candidate[], top: number, diverse: number, random: Random): Candidate[] {
    const others = this.elites.map(({ candidate }): Candidate => candidate).filter((one) => !parents.includes(one));
    const best = others.splice(0, top);
    const shown = new Set([...parents, ...best].map(({ program }) => program.skeleton));
    const unlike = random
      .sample(others, others.length)
      .filter(({ program }) => !shown.has(program.skeleton) && shown.add(program.skeleton));
    return [...best, ...unlike.slice(0, diverse)];
  }
}
