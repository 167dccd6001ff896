import { z } from 'zod';
import { InputError } from '../common/errors.ts';
import { keyed, validate } from '../common/validate.ts';
import { importSearch } from '../run/audit/peer-search.ts';
import { readProgramList } from '../run/audit/program-list.ts';
import { chooseLanguage, languageChoice } from '../run/chain/start.ts';
import { claimFolder } from '../store/folder.ts';
import { type ImportedRun, importRun } from '../store/import-run.ts';
import { readPeerRun } from '../store/peers/recognise.ts';
import { Store } from '../store/store.ts';
import type { Result } from './result.ts';
import { report } from './stored.ts';

const auditOptionsSchema = keyed({ language: languageChoice.optional(), out: z.string().min(1).optional() });
export type AuditOptions = z.input<typeof auditOptionsSchema>;

/** Measures runs of OpenEvolve, ShinkaEvolve and LLaMEA, and text files of programs. The inputs are only read. */
export async function audit(paths: string | readonly string[], options: AuditOptions = {}): Promise<Result> {
  const checked = validate(auditOptionsSchema, options);
  const chosen = checked.language === undefined ? undefined : await chooseLanguage(checked.language);
  const imported: ImportedRun[] = [];
  for (const path of [paths].flat()) {
    const peer = await readPeerRun(path);
    imported.push(
      peer
        ? await importSearch(path, peer, chosen)
        : readProgramList(path, chosen ?? (await chooseLanguage('gridworld'))),
    );
  }
  if (imported.length === 0) throw new InputError('There is nothing to audit: give at least one path.');
  const claim = claimFolder(checked.out, 'audit');
  try {
    storeAll(claim.folder, imported);
  } catch (error) {
    claim.undo();
    throw error;
  }
  return report(claim.folder);
}

function storeAll(folder: string, runs: readonly ImportedRun[]): void {
  const store = new Store(folder, 'create');
  try {
    for (const [id, run] of runs.entries()) importRun(store, id, run);
  } finally {
    store.close();
  }
}
