import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { InputError, messageOf } from '../../common/errors.ts';
import { isFile } from '../../common/files.ts';
import { STORE_FILE } from '../folder.ts';
import { entries } from './folders.ts';
import { readLlamea } from './llamea.ts';
import { isOpenEvolveFolder, readOpenEvolve } from './openevolve.ts';
import type { PeerRun } from './peer-run.ts';
import { readShinkaDatabase } from './shinka-database.ts';
import { generationsIn, readShinkaFolder } from './shinka-folder.ts';

type Read = () => PeerRun | Promise<PeerRun>;

const HEAD_BYTES = 2 ** 20;
const KNOWN =
  'ramify reads an OpenEvolve output folder, checkpoint or trace, a ShinkaEvolve result folder, a LLaMEA log.jsonl, or a text file of programs, one a line.';

/** Another tool's run, told by what the path holds. Undefined for a path that can only be a list of programs. */
export async function readPeerRun(path: string): Promise<PeerRun | undefined> {
  if (isFile(path)) return readFile(path);
  if (!existsSync(path)) return undefined;
  const read = readerOfFolder(path);
  if (read) return read();
  if (isFile(join(path, STORE_FILE)))
    throw new InputError(`${path} is a run of ramify's own, whose report counts its repeats. Use: ramify report`);
  const inside = entries(path, /^[^.]/).find((entry) => !isFile(entry) && readerOfFolder(entry));
  const advice = inside ? `Name the runs inside it, such as ${inside}.` : KNOWN;
  throw new InputError(`${path} is not the folder of a run that can be audited. ${advice}`);
}

function readerOfFolder(path: string): Read | undefined {
  const [database, log] = [['programs.sqlite', 'evolution_db.sqlite'], ['log.jsonl']].map((names) =>
    names.map((name) => join(path, name)).find(isFile),
  );
  if (database) return () => readShinkaDatabase(database);
  if (generationsIn(path).length > 0) return () => readShinkaFolder(path);
  const output = [path, join(path, 'openevolve_output')].find(isOpenEvolveFolder);
  if (output) return () => readOpenEvolve(output);
  return log ? () => readLlamea(log) : undefined;
}

async function readFile(path: string): Promise<PeerRun | undefined> {
  if (path.endsWith('.jsonl.gz')) return readOpenEvolve(path);
  const head = await text(createReadStream(path, { end: HEAD_BYTES })).catch((error) => {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}.`);
  });
  if (head.startsWith('SQLite format 3')) return readShinkaDatabase(path);
  if (!/\.(jsonl?|pkl|pickle|h5|hdf5|sqlite)$/i.test(path) && !/^\s*\{\s*"/.test(head)) return undefined;
  // A quote inside a JSON string is escaped, so these match keys only.
  if (/"(child_id|traces)"\s*:/.test(head)) return readOpenEvolve(path);
  if (/"fitness"\s*:/.test(head) && /"parent_ids?"\s*:/.test(head)) return readLlamea(path);
  throw new InputError(`${path} is not a file that can be audited. ${KNOWN}`);
}
