import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import envPaths from 'env-paths';
import type { ModelNotice } from '../model.ts';

export interface Waiting {
  readonly signal: AbortSignal;
  onNotice(notice: ModelNotice): void;
}

export function cachePath(...parts: readonly string[]): string {
  return resolve(process.env.RAMIFY_CACHE || envPaths('ramify', { suffix: '' }).cache, ...parts);
}

/** The work's signal also aborts if the lock is lost, as when the machine sleeps and another process takes over. */
export async function exclusively(
  folder: string,
  { signal, onNotice }: Waiting,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { lock } = await import('proper-lockfile');
  const lost = new AbortController();
  for (let attempt = 0; ; attempt++) {
    const release = await lock(folder, { onCompromised: (error) => lost.abort(error) }).catch((error) => {
      if (error.code !== 'ELOCKED') throw error;
    });
    if (release) return work(AbortSignal.any([signal, lost.signal])).finally(() => lost.signal.aborted || release());
    if (attempt === 0) onNotice({ type: 'message', text: `Waiting for another process that downloads to ${folder}.` });
    await setTimeout(250, undefined, { signal });
  }
}
