import type { Random } from '../common/random.ts';
import type { Candidate } from '../lineage/candidate.ts';
import type { Baseline, Ending, Run, RunHeader, Settings } from '../lineage/run.ts';
import type { ModelSettings } from '../model/settings.ts';
import type { Operators } from '../operator/operator.ts';
import type { Problem } from '../problem/problem.ts';
import type { Plan } from '../search/search.ts';
import type { Hooks } from './hooks.ts';
import type { Limits } from './limits.ts';
import type { Dispatcher } from './queue/dispatcher.ts';

/** What every stored plan has. Each kind of job adds its own plain data. */
export type JobPlan = {
  /** Names the function in `jobs.ts` that opens it. */
  readonly job: string;
  readonly models: readonly ModelSettings[];
  /** How much work there is, for the progress display. */
  readonly length: { readonly unit: 'steps' | 'generations'; readonly total: number };
};

/** A run that is checked and ready to be stored. */
export interface PlannedRun<P extends JobPlan = JobPlan> extends Omit<RunHeader, 'id' | 'plan'> {
  readonly plan: P;
}

export type NumberedRun<P extends JobPlan = JobPlan> = PlannedRun<P> & Pick<RunHeader, 'id'>;

/** Runs that are to share a store, and what holds for all of them. */
export interface Prepared {
  readonly runs: readonly PlannedRun[];
  readonly options: Limits & { readonly out?: string };
}

/** The live parts of one run, made from its stored plan. */
export interface Job {
  /** `stored` is empty, unless the run goes on from candidates whose journal cannot be replayed. */
  search(random: Random, stored: readonly Candidate[]): Plan<Ending>;
  readonly operators: Operators;
  readonly problem?: Problem;
  /** What an operator keeps of the run. It is told of each candidate when it is entered, and again when it is scored. */
  readonly memory?: { resetTo(stored: readonly Candidate[]): void; saw(candidate: Candidate): void };
  /** Told of each score as it is recorded. */
  onScored?(candidate: Candidate): void;
  /** What to store beside the run when it ends, however it ends. */
  conclude?(run: Run): { readonly baseline?: Baseline; readonly notes?: Settings };
}

/** What the jobs of one store share while they run. */
export interface Workplace {
  /** What a job needs that is never stored: a library user's functions, and what the sandbox may allow. */
  readonly hooks: Hooks;
  /** Whether the job will only be replayed, so that it needs no evaluator. */
  readonly isReplay: boolean;
  /** Where there is one, evaluations of code go to its workers. */
  readonly dispatcher?: Dispatcher;
  /** The store's folder. A new run has none until its jobs are open. */
  folder(): string;
  /** Makes a thing once for all the runs that name it by the same key. One with a `close` is closed at the end. */
  shared<T>(key: string, make: () => T): T;
}

export type OpenJob<P extends JobPlan> = (run: NumberedRun<P>, workplace: Workplace) => Promise<Job>;
