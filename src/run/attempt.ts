import { Random } from '../common/random.ts';
import type { Ending, Run } from '../lineage/run.ts';
import { Search } from '../search/search.ts';
import type { History } from './history.ts';
import { drive } from './loop.ts';
import { type Means, responder } from './responder.ts';

/** Takes a run through the loop from its last restart: first through its journal, then onward. */
export function attempt(run: Run, history: History, means: Omit<Means, 'stored'>): Promise<Ending> {
  const stored = run.candidates.filter(({ id }) => id < history.firstCandidate);
  means.tally.resetTo(stored);
  const plan = means.job.search(new Random(run.seed, history.restarts), stored);
  return drive(new Search(plan, history.firstRequest), responder({ ...means, stored }), means.journal, means.signal);
}
