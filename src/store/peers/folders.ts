import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, messageOf } from '../../common/errors.ts';

const byNumber = new Intl.Collator('en', { numeric: true }).compare;

/** The paths in a folder whose names match, with `gen_9` before `gen_10`. None if there is no such folder. */
export function entries(folder: string, name: RegExp): string[] {
  try {
    return readdirSync(folder)
      .filter((entry) => name.test(entry))
      .sort(byNumber)
      .map((entry) => join(folder, entry));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return [];
    throw new InputError(`Cannot read ${folder}: ${messageOf(error)}.`);
  }
}
