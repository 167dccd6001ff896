import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import { messageOf } from '../../common/errors.ts';
import { readText } from '../../common/files.ts';

const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|(NaN|-?Infinity)/g;

/** Parses JSON as Python writes it. A bare NaN or Infinity becomes that word as a string, which `Number` reads. */
export function parsePythonJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return JSON.parse(text.replace(STRING_OR_NON_FINITE, (match, word) => (word ? `"${word}"` : match)));
  }
}

/** A field that may be absent or null. */
export function maybe<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return schema.nullish().transform((value) => value ?? undefined);
}

export const dictionary = z.record(z.string(), z.unknown());

/** Reads rows of a known shape, and keeps a list of those that it could not read. */
export class RowReader {
  readonly unreadable: string[] = [];

  row<T>(place: string, schema: z.ZodType<T>, read: () => unknown): T | undefined {
    try {
      return schema.parse(read());
    } catch (error) {
      const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
      const detail = issue ? [...issue.path, issue.message].join(': ') : messageOf(error);
      this.unreadable.push(`${place}: ${error instanceof SyntaxError ? 'cut off, or not JSON' : detail}`);
      return undefined;
    }
  }

  file<T>(path: string, schema: z.ZodType<T>): T | undefined {
    return this.row(path, schema, () => parsePythonJson(readText(path)));
  }

  /** Streams a file of JSON lines, as logs with prompts in them run to gigabytes. */
  async *lines<T>(path: string, schema: z.ZodType<T>): AsyncGenerator<T> {
    const file = createReadStream(path);
    const input = path.endsWith('.gz') ? pipeline(file, createGunzip(), () => {}) : file;
    let number = 0;
    try {
      for await (const line of createInterface({ input, crlfDelay: Infinity })) {
        number++;
        const text = line.trim();
        const row = text && this.row(`${path}, line ${number}`, schema, () => parsePythonJson(text));
        if (row) yield row;
      }
    } catch (error) {
      this.unreadable.push(`${path}, after line ${number}: ${messageOf(error)}`);
    } finally {
      file.destroy();
    }
  }
}
