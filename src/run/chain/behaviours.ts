import { meanOf } from '../../analysis/statistics.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Program } from '../../lineage/candidate.ts';
import { behaviourOf } from '../../problem/forage/forage.ts';
import { subtreeChains } from './baseline.ts';

/** Running a program costs far more than making one, so this baseline has fewer chains than the other. */
const BASELINE_CHAINS = 5;

/** How many of the programs act differently in the gridworld. */
export function countBehaviours(language: TypedLanguage, programs: readonly Program[]): number {
  const distinct = new Map(programs.map((program) => [program.canonical, program]));
  return new Set([...distinct.values()].map((program) => behaviourOf(language, program))).size;
}

/** The mean count of subtree chains from the same start. */
export function baselineBehaviours(language: TypedLanguage, start: Program, steps: number, maxDepth?: number): number {
  const chains = subtreeChains(language, start, steps, BASELINE_CHAINS, maxDepth);
  return meanOf(chains.map((chain) => countBehaviours(language, chain)));
}
