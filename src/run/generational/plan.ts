import { InputError } from '../../common/errors.ts';
import type { Settings } from '../../lineage/run.ts';
import type { Hooks } from '../hooks.ts';
import type { Prepared } from '../job.ts';

export async function planGenerational(_options: Settings, _hooks: Hooks): Promise<Prepared> {
  throw new InputError('This kind of search is not built yet.');
}
