import { InputError } from './errors.ts';

/** The size of a file that is read whole, by what it holds. */
export const MAX_MEGABYTES = { data: 256, text: 4, source: 1, yaml: 1 } as const;

/** In characters. */
export const MAX_PROGRAM_LENGTH = 1_000_000;
/** In characters, without the reasoning: room for the longest program, quoted and then rewritten. */
export const MAX_REPLY_LENGTH = 2 * MAX_PROGRAM_LENGTH;

/** Throws an InputError such as "data.csv has more than 1,000 rows, which is the limit." */
export function refuseOver(limit: number, count: number, subject: string, things: string): void {
  if (count > limit)
    throw new InputError(`${subject} has more than ${limit.toLocaleString('en')} ${things}, which is the limit.`);
}
