import { z } from 'zod';
import { refuseOver } from '../common/limits.ts';
import type { JobPlan } from './job.ts';

/** Of one chain. */
export const MAX_STEPS = 100_000;
/** Over all the runs of a store, as each program stays in memory for the report. */
const MAX_PROGRAMS = 2_000_000;
/** About 23 days: a longer timer overflows and fires at once. */
export const LONGEST_TIMER_SECONDS = 2_000_000;

/** What holds for all the runs of a store together, over every resume. */
export const limitsShape = {
  maxCalls: z.int().min(0).optional(),
  /** US dollars. */
  maxCost: z.number().min(0).optional(),
  /** Seconds. */
  maxTime: z.number().positive().max(LONGEST_TIMER_SECONDS).optional(),
  /** Model calls in flight. */
  concurrency: z.int().min(1).max(10_000).optional(),
};

export type Limits = z.output<z.ZodObject<typeof limitsShape>>;

export function limitsIn({ maxCalls, maxCost, maxTime, concurrency }: Limits): Limits {
  return { maxCalls, maxCost, maxTime, concurrency };
}

export function refuseLongWork(plans: readonly (JobPlan & { parameters?: { population?: number } })[]): void {
  const programs = plans.reduce((sum, { length, parameters }) => sum + length.total * (parameters?.population ?? 1), 0);
  refuseOver(MAX_PROGRAMS, programs, 'Over all its runs and repeats, the job', 'steps or programs');
}
