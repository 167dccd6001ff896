import type { Random } from '../common/random.ts';
import type { Candidate, Program } from '../lineage/candidate.ts';
import type { Ending } from '../lineage/run.ts';
import { ask, type Plan } from './search.ts';

/** A mutation chain, after "Mutation Without Variation": one parent, no selection, every valid child accepted. */
export function* chainPlan(start: Program, steps: number, random: Random, stored: readonly Candidate[]): Plan<Ending> {
  let parent = stored.at(-1) ?? (yield* ask({ kind: 'adopt', program: start }));
  for (let step = Math.max(1, stored.length); step <= steps; step++) {
    const children = yield* ask({ kind: 'mutate', parents: [parent], count: 1, examples: [], random: random.fork() });
    if (!children.ok) {
      return { status: 'failed', reason: `No valid program at step ${step}, repairs included. ${children.reason}` };
    }
    parent = children.value[0]!;
  }
  return { status: 'complete' };
}
