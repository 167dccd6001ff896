import { baselineOf } from '../../analysis/baseline.ts';
import { Random } from '../../common/random.ts';
import { subtreeMutation } from '../../language/typed/subtree.ts';
import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Program } from '../../lineage/candidate.ts';
import type { Baseline } from '../../lineage/run.ts';

const MOST_CHAINS = 30;
const FEWEST_CHAINS = 3;
/** Long chains vary little, so fewer of them give as narrow a band. */
const STEP_ALLOWANCE = 100_000;
/** A stream that no run uses, so that a subtree run is never part of its own baseline. */
const BASELINE_STREAM = -1;

/** Subtree chains from the same start for as many steps. It is the same for every run that is compared with it. */
export function subtreeBaseline(language: TypedLanguage, start: Program, steps: number, maxDepth?: number): Baseline {
  const count = Math.max(FEWEST_CHAINS, Math.min(MOST_CHAINS, Math.floor(STEP_ALLOWANCE / steps)));
  return baselineOf(subtreeChains(language, start, steps, count, maxDepth));
}

export function subtreeChains(
  language: TypedLanguage,
  start: Program,
  steps: number,
  count: number,
  maxDepth?: number,
): Program[][] {
  const mutate = subtreeMutation(language, maxDepth);
  return Array.from({ length: count }, (_, seed) => {
    const random = new Random(seed, BASELINE_STREAM);
    const chain = [start];
    for (let latest = start; chain.length <= steps; ) {
      latest = mutate(latest, random);
      // A copy has no tree, which is most of a program's memory.
      chain.push({ ...latest });
    }
    return chain;
  });
}
