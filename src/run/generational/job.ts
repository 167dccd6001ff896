import { InputError } from '../../common/errors.ts';
import type { Job, PlannedRun, Workplace } from '../job.ts';

export async function openGenerational(_run: PlannedRun, _workplace: Workplace): Promise<Job> {
  throw new InputError('This kind of search is not built yet.');
}
