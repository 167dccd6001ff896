import type { Run, RunHeader } from '../lineage/run.ts';
import { storedCandidate, storedEvaluation } from './events.ts';
import type { Store } from './store.ts';

/** A lineage that was made elsewhere. */
export interface ImportedRun extends Pick<Run, 'candidates'>, Partial<Pick<Run, 'rejections' | 'baseline' | 'notes'>> {
  readonly header: Omit<RunHeader, 'id'>;
}

export function importRun(
  store: Store,
  id: number,
  { header, candidates, rejections = [], baseline, notes }: ImportedRun,
): void {
  store.append(id, 'header', 0, { id, ...header });
  for (const candidate of candidates) {
    store.append(id, 'candidate', candidate.id, storedCandidate(candidate));
    if (candidate.evaluation) store.append(id, 'score', candidate.id, storedEvaluation(candidate.evaluation));
  }
  for (const rejection of rejections) store.append(id, 'rejection', rejection.request, rejection);
  if (baseline) store.append(id, 'baseline', 0, baseline);
  if (notes) store.append(id, 'notes', 0, notes);
  store.append(id, 'ending', 0, { status: 'complete', isFinal: true });
  store.commit();
}
