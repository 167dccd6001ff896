import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import { InputError, messageOf } from '../../common/errors.ts';
import { MEGABYTE, readText } from '../../common/files.ts';
import { refuseOver } from '../../common/limits.ts';

const MAX_NESTING = 1000;
const MAX_LINE_MEGABYTES = 64;
const MAX_ROWS = 1_000_000;
const MAX_UNREADABLE = 10_000;
const MAX_CODE_MEGABYTES = 1024;

/** A string that is cut off runs to the end, or each escaped quote in it would begin another. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{}]|NaN|-?Infinity/gs;

/** Parses JSON as Python writes it. A bare NaN or Infinity becomes that word as a string, which `Number` reads. */
export function parsePythonJson(text: string): unknown {
  let json = '';
  let from = 0;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    else if (token[0] !== '"') {
      json += `${text.slice(from, index)}"${token}"`;
      from = index + token.length;
    }
    if (depth > MAX_NESTING) throw new RangeError(`it is nested more than ${MAX_NESTING} deep`);
  }
  return JSON.parse(json + text.slice(from));
}

/** A field that may be absent or null. */
export function maybe<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return schema.nullish().transform((value) => value ?? undefined);
}

export const dictionary = z.record(z.string(), z.unknown());

/** Reads rows of a known shape, and keeps a list of those that it could not read. */
export class RowReader {
  readonly unreadable: string[] = [];

  #rows = 0;
  #codeLength = 0;

  row<T>(place: string, schema: z.ZodType<T>, read: () => unknown): T | undefined {
    const run = `At ${place}, the run`;
    refuseOver(MAX_ROWS, ++this.#rows, run, 'rows');
    let row: T | undefined;
    try {
      row = schema.parse(read());
    } catch (error) {
      const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
      const detail = issue ? [...issue.path, issue.message].join(': ') : messageOf(error);
      this.unreadable.push(`${place}: ${error instanceof SyntaxError ? 'cut off, or not JSON' : detail}`);
    }
    refuseOver(MAX_UNREADABLE, this.unreadable.length, run, 'unreadable rows');
    this.#codeLength += longestTextIn(row);
    refuseOver(MAX_CODE_MEGABYTES, this.#codeLength / MEGABYTE, run, 'MB of programs');
    return row;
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
      for await (const line of linesOf(input.setEncoding('utf8'), path)) {
        number++;
        const text = line.trim();
        const row = text && this.row(`${path}, line ${number}`, schema, () => parsePythonJson(text));
        if (row) yield row;
      }
    } catch (error) {
      if (error instanceof InputError) throw error;
      this.unreadable.push(`${path}, after line ${number}: ${messageOf(error)}`);
    } finally {
      file.destroy();
    }
  }
}

/** The longest text in a row is its program. */
function longestTextIn(row: unknown): number {
  const values = typeof row === 'object' ? Object.values(row ?? {}) : [row];
  return Math.max(0, ...values.map((value) => (typeof value === 'string' ? value.length : 0)));
}

/** Unlike `readline`, this gives up on a line that never ends. */
async function* linesOf(chunks: AsyncIterable<string>, path: string): AsyncGenerator<string> {
  let open = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = open + lines[0];
    refuseOver(MAX_LINE_MEGABYTES, lines[0].length / MEGABYTE, path, 'MB in one line');
    open = lines.pop()!;
    yield* lines;
  }
  yield open;
}
