import { accessSync, constants, existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isFile } from '../../common/files.ts';

/** Whether `path` is the folder or lies in it. */
export function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** Whether a relative path names something below the folder that it is joined to. */
export function staysInside(path: string): boolean {
  return !isAbsolute(path) && !path.includes('\0') && path.split(/[\\/]/).every((part) => part && part !== '..');
}

/** The absolute path with its links resolved, if it exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

export function holdsHome(folder: string): boolean {
  return contains(realPath(folder), realPath(homedir()));
}

export function isAllowed(path: string, mode: 'R_OK' | 'X_OK'): boolean {
  try {
    accessSync(path, constants[mode]);
    return true;
  } catch {
    return false;
  }
}

export function findOnPath(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, program))
    .find((path) => isFile(path) && isAllowed(path, 'X_OK'));
}
