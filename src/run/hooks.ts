import type { ModelNotice } from '../model/model.ts';
import type { CustomModel } from '../model/pool.ts';
import type { Grants } from '../problem/code/spec.ts';
import type { OwnProblem } from './generational/own-problem.ts';
import type { JobPlan } from './job.ts';

/** How far all the runs of a store have come. */
export interface Progress extends Readonly<JobPlan['length']> {
  readonly folder: string;
  readonly done: number;
  readonly calls: number;
  /** US dollars, without the calls in flight. */
  readonly cost: number;
  /** The mean over the runs that have begun. */
  readonly skeletons: number;
  readonly best?: number;
}

/** What a caller hands over beside the settings. None of it is stored. */
export interface Hooks {
  /** Stops the runs in order; they can be resumed. */
  readonly signal?: AbortSignal;
  /** Your own models, each used as `custom:NAME`. */
  readonly models?: Readonly<Record<string, CustomModel>>;
  /** Your own primitives and fitness function, for `evolve` and again for its `resume` and `replay`. */
  readonly problem?: OwnProblem;
  /** What the sandbox allows beyond its defaults. No file can grant this, and a resume needs it again. */
  readonly grants?: Grants;
  /** The URL of a queue whose workers are to do the work, such as `redis://HOST:6379`. A resume needs it again. */
  readonly queue?: string;
  onProgress?(progress: Progress): void;
  onNotice?(notice: ModelNotice): void;
}
