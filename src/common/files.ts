import { readFileSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { parse } from 'yaml';
import { InputError, messageOf } from './errors.ts';

export const MEGABYTE = 2 ** 20;

/** Reads a user's UTF-8 file, without its byte-order mark. */
export function readText(path: string, limitMegabytes = 256): string {
  try {
    if (statSync(path).size > limitMegabytes * MEGABYTE)
      throw new Error(`it is over the limit of ${limitMegabytes} MB`);
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const { errno = 0, code } = error as NodeJS.ErrnoException;
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw new InputError(`Cannot read ${path}: it is not UTF-8 text. Save it as UTF-8.`);
    throw new InputError(`Cannot read ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? messageOf(error)}.`);
  }
}

export function readYaml(path: string): unknown {
  const text = readText(path, 4).replace(/\r\n?/g, '\n');
  try {
    // Keys stay as typed, so that a name such as TRUE or NULL is not taken for a value.
    return parse(text, { merge: true, stringKeys: true, logLevel: 'error' });
  } catch (error) {
    // The lines after the first quote the file, which may hold a key.
    throw new InputError(`${path} is not valid YAML: ${messageOf(error).replace(/:?\n.*/s, '')}.`);
  }
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
