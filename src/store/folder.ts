import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError, messageOf } from '../common/errors.ts';

export const STORE_FILE = 'run.sqlite';
export const LOCK_FILE = 'run.lock';
export const REPORT_FILE = 'report.html';

export function refuseIfTaken(folder: string): void {
  if (existsSync(join(folder, STORE_FILE))) {
    throw new InputError(
      `${folder} already holds a run. Go on with it by "ramify resume ${folder}", or give another --out.`,
    );
  }
  if (existsSync(join(folder, REPORT_FILE))) {
    throw new InputError(
      `${folder} already holds a ${REPORT_FILE}, which the run would overwrite. Give another --out.`,
    );
  }
}

export interface Claim {
  readonly folder: string;
  /** Removes all that the claim made, and nothing else. */
  undo(): void;
}

/** Takes a folder for a new run: the one given, or a new one under `runs/`. */
export function claimFolder(out: string | undefined, command: string): Claim {
  const stamp = new Date().toISOString().slice(0, 19).replaceAll(/[-:]/g, '').replace('T', '-');
  for (let count = 1; ; count++) {
    const folder = out ?? join('runs', `${command}-${stamp}${count > 1 ? `-${count}` : ''}`);
    if (out !== undefined) refuseIfTaken(out);
    try {
      const firstMade = mkdirSync(resolve(folder), { recursive: true });
      // An exclusive create settles a race between two processes.
      writeFileSync(join(folder, STORE_FILE), '', { flag: 'wx' });
      return { folder, undo: () => release(folder, firstMade) };
    } catch (error) {
      if (!existsSync(join(folder, STORE_FILE))) throw new InputError(`Cannot write to ${folder}: ${messageOf(error)}`);
    }
  }
}

function release(folder: string, firstMade: string | undefined): void {
  const files = [STORE_FILE, `${STORE_FILE}-wal`, `${STORE_FILE}-shm`, LOCK_FILE];
  for (const file of files) rmSync(join(folder, file), { force: true });
  if (firstMade === undefined) return;
  rmSync(folder, { recursive: true, force: true });
  // Another run may have moved in beside this one.
  for (let above = dirname(resolve(folder)); above.startsWith(firstMade); above = dirname(above)) {
    if (readdirSync(above).length === 0) rmdirSync(above);
  }
}

/** The folder of a stored run, given the folder or its store file. */
export function folderOfRun(path: string): string {
  const folder = basename(path) === STORE_FILE ? dirname(path) : path;
  if (!existsSync(join(folder, STORE_FILE))) throw new InputError(`${path} holds no run: it has no ${STORE_FILE}.`);
  return folder;
}
