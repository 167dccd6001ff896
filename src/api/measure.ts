import { type Measures, measure as measureIn } from '../analysis/measures.ts';
import { restoreLanguage } from '../language/load.ts';
import type { Run } from '../lineage/run.ts';

/** The measures of a run that `readRuns` gave, or of a copy of it with fewer candidates. */
export async function measure(run: Pick<Run, 'candidates' | 'isChain' | 'language'>): Promise<Measures> {
  return measureIn(run, await restoreLanguage(run.language));
}
