import { z } from 'zod';
import { InputError } from '../common/errors.ts';
import type { StoredRun } from './archive.ts';
import { MAX_STEPS, refuseLongWork } from './limits.ts';

/** A greater length, which lets even a complete run go on. */
export const lengthShape = {
  steps: z.int().min(1).max(MAX_STEPS).optional(),
  generations: z.int().min(1).optional(),
  iterations: z.int().min(1).optional(),
};
export type Lengths = z.output<z.ZodObject<typeof lengthShape>>;

const OPTION_OF_JOB: Readonly<Record<string, keyof Lengths>> = {
  chain: 'steps',
  generational: 'generations',
  islands: 'iterations',
};

/** The runs that are shorter than is now asked, each with its new length. */
export function lengthened(runs: readonly StoredRun[], lengths: Lengths): StoredRun[] {
  const given = Object.values(OPTION_OF_JOB).filter((name) => lengths[name] !== undefined);
  if (given.length === 0) return [];
  const known = runs.map(({ plan }) => OPTION_OF_JOB[plan.job]);
  const foreign = given.find((name) => !known.includes(name));
  if (foreign) {
    const own = known.find(Boolean);
    throw new InputError(`${foreign}: this run ${own ? `is counted in ${own}` : 'cannot be made longer'}.`);
  }
  const all = runs.map((run, id) => {
    const name = known[id];
    const total = name && lengths[name];
    if (!total || total <= run.plan.length.total) return run;
    const plan = { ...run.plan, length: { ...run.plan.length, total } };
    return { ...run, settings: { ...run.settings, [name]: total }, plan };
  });
  refuseLongWork(all.map(({ plan }) => plan));
  // The same length again is no fault, so that the command can be repeated after a crash.
  const reached = Math.min(...runs.flatMap(({ plan }, id) => (known[id] === given[0] ? plan.length.total : [])));
  if (lengths[given[0]!]! < reached)
    throw new InputError(
      `${given[0]}: the run is already set to ${reached}. Give the new total, earlier ones included.`,
    );
  return all.filter((run, id) => run !== runs[id]);
}
