import { z } from 'zod';
import { InputError } from '../common/errors.ts';
import { keyed, validate } from '../common/validate.ts';
import { importSearch } from '../run/audit/peer-search.ts';
import { readProgramList } from '../run/audit/program-list.ts';
import { chooseLanguage, languageChoice } from '../run/chain/start.ts';
import { claimFolder } from '../store/folder.ts';
import { type ImportedRun, importRun } from '../store/import-run.ts';
import { readPeerRun } from '../store/peers/recognise.ts';
import { type Stored, StoreReader } from '../store/reader.ts';
import { Store } from '../store/store.ts';
import { publish, type Result } from './result.ts';

const auditOptionsSchema = keyed({ language: languageChoice.optional(), out: z.string().min(1).optional() });
export type AuditOptions = z.input<typeof auditOptionsSchema>;

/** Measures runs of OpenEvolve, ShinkaEvolve and LLaMEA, and text files of programs. The inputs are only read. */
export async function audit(paths: string | readonly string[], options: AuditOptions = {}): Promise<Result> {
  return publish(await importAll([paths].flat(), validate(auditOptionsSchema, options)));
}

async function importAll(paths: readonly string[], checked: z.output<typeof auditOptionsSchema>): Promise<Stored> {
  const chosen = checked.language === undefined ? undefined : await chooseLanguage(checked.language);
  const imported: ImportedRun[] = [];
  for (const path of paths) {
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
    return storeAll(claim.folder, imported);
  } catch (error) {
    claim.undo();
    throw error;
  }
}

function storeAll(folder: string, runs: readonly ImportedRun[]): Stored {
  const store = new Store(folder, 'create');
  try {
    const reader = new StoreReader(store);
    reader.keepUp();
    for (const [id, run] of runs.entries()) importRun(store, id, run);
    return reader.catchUp().contents();
  } finally {
    store.close();
  }
}
