import { z } from 'zod';
import { keyed } from '../common/validate.ts';

/** About 23 days: a longer timer overflows and fires at once. */
const LONGEST_TIMER_SECONDS = 2_000_000;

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

export const limitsSchema = keyed(limitsShape);
export type Limits = z.output<typeof limitsSchema>;

export function limitsIn({ maxCalls, maxCost, maxTime, concurrency }: Limits): Limits {
  return { maxCalls, maxCost, maxTime, concurrency };
}
