import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from './errors.ts';
import { MAX_MEGABYTES } from './limits.ts';

export const MEGABYTE = 2 ** 20;

/** Reads a user's UTF-8 file, without its byte-order mark. */
export function readText(path: string, limitMegabytes: number = MAX_MEGABYTES.data): string {
  try {
    const bytes = bytesUpTo(path, Math.floor(limitMegabytes * MEGABYTE));
    if (!bytes) throw new Error(`it is over the limit of ${limitMegabytes} MB`);
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    const { errno = 0, code } = error as NodeJS.ErrnoException;
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw new InputError(`Cannot read ${path}: it is not UTF-8 text. Save it as UTF-8.`);
    throw new InputError(`Cannot read ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? messageOf(error)}.`);
  }
}

/** As `readText`, with every line ending in LF. */
export function readLines(path: string, limitMegabytes?: number): string {
  return readText(path, limitMegabytes).replace(/\r\n?/g, '\n');
}

/** The lines of a list, trimmed and with their numbers, but for those that are empty or begin with `#`. */
export function* listedLines(path: string, limitMegabytes?: number): Generator<[line: string, number: number]> {
  let number = 1;
  for (const [line] of readLines(path, limitMegabytes).matchAll(/[^\n]+\n?|\n/g)) {
    if (/^\s*[^\s#]/.test(line)) yield [line.trim(), number];
    number++;
  }
}

/** A pipe has no size to check beforehand, and may never end. */
function bytesUpTo(path: string, limit: number): Buffer | undefined {
  const file = openSync(path, 'r');
  try {
    const stats = fstatSync(file);
    if (stats.size > limit) return undefined;
    const bytes = Buffer.allocUnsafe((stats.isFile() ? stats.size : limit) + 1);
    let length = 0;
    for (let read = 1; read > 0; length += read) read = readSync(file, bytes, length, bytes.length - length, null);
    return length > limit ? undefined : bytes.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
