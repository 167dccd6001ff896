import type { Run } from '../../lineage/run.ts';
import { openChain } from '../chain/job.ts';
import type { ChainPlan } from '../chain/plan.ts';
import type { Job, PlannedRun, Workplace } from '../job.ts';

/** A chain that goes as far as its round asks. One that gives up has lost, which is no failure of the race. */
export async function openEntrant(run: PlannedRun<ChainPlan> & Partial<Run>, workplace: Workplace): Promise<Job> {
  const { status, reason, candidates = [] } = run;
  const wasDropped = workplace.isReplay && status === 'complete' && reason === undefined;
  const job = await openChain(wasDropped ? shortenedTo(candidates.length - 1, run) : run, workplace);
  return {
    ...job,
    *search(random, stored) {
      return { ...(yield* job.search(random, stored)), status: 'complete' };
    },
  };
}

export function shortenedTo<R extends PlannedRun>(steps: number, run: R): R {
  return { ...run, plan: { ...run.plan, length: { unit: 'steps', total: steps } } };
}
