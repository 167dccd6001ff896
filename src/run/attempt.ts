import { Random } from '../common/random.ts';
import type { Candidate } from '../lineage/candidate.ts';
import type { Ending, Run } from '../lineage/run.ts';
import { Search } from '../search/search.ts';
import type { History } from './history.ts';
import { drive } from './loop.ts';
import { type Means, responder } from './responder.ts';

/** Takes a run through the loop from its last restart: first through its journal, then onward. */
export function attempt(run: Run, history: History, means: Omit<Means, 'stored'>): Promise<Ending> {
  const stored = candidatesAtRestart(run, history);
  means.tally.resetTo(stored);
  const plan = means.job.search(new Random(run.seed, history.restarts), stored);
  return drive(new Search(plan, history.firstRequest), responder({ ...means, stored }), means.journal, means.signal);
}

/** Without the scores and estimates that they got only after it, as those are made again from the journal. */
function candidatesAtRestart({ candidates }: Run, { derived, firstCandidate }: History): Candidate[] {
  const later = new Set(derived.flatMap(({ type, key }) => (key < firstCandidate ? `${type} ${key}` : [])));
  return candidates
    .filter(({ id }) => id < firstCandidate)
    .map((candidate) => ({
      ...candidate,
      ...(later.has(`score ${candidate.id}`) && { evaluation: undefined }),
      ...(later.has(`estimate ${candidate.id}`) && { estimate: undefined }),
    }));
}
