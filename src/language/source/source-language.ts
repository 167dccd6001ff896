import { hash } from 'node:crypto';
import { MAX_PROGRAM_LENGTH } from '../../common/limits.ts';
import type { Checked, Program } from '../../lineage/candidate.ts';
import { fail, ok } from '../../lineage/checked.ts';
import type { LanguageSpec } from '../../lineage/run.ts';
import type { Language } from '../language.ts';
import { fileReader, type Reading } from './file-reader.ts';
import { fenceTagOf, type SourceName } from './names.ts';

export interface SourceFile {
  /** Relative, with forward slashes. */
  readonly path: string;
  readonly language: SourceName;
  /** The grammar could not parse the start, so it is no judge of a child either. */
  readonly isLenient?: boolean;
}

export interface SourceSpec extends LanguageSpec {
  readonly family: 'source';
  /** The language of the main file. */
  readonly name: SourceName;
  /** The main file comes first. */
  readonly files: readonly SourceFile[];
}

/** The text of each file by its relative path, the main file first. */
export type Files = Record<string, string>;

/** Real source code: one file, or several whose texts are joined under header lines. */
export interface SourceLanguage extends Language {
  readonly spec: SourceSpec;
  /** What follows the opening fence of a program in a prompt. */
  readonly fenceTag: string;
  filesOf(program: Program): Files;
  /** The reverse of `filesOf`. */
  programOf(files: Readonly<Files>): Checked<Program>;
}

/** The tokens of the programs that were parsed last, joined by NUL, so that measuring them needs no second parse. */
const recentTokens = { byProgram: new Map<string, string>(), length: 0 };
const MAX_RECENT_LENGTH = 2 ** 25;

function rememberTokens(key: string, tokens: readonly string[]): void {
  if (tokens.length === 0 || recentTokens.byProgram.has(key)) return;
  if (recentTokens.length > MAX_RECENT_LENGTH) Object.assign(recentTokens, { byProgram: new Map(), length: 0 });
  const joined = tokens.join('\0');
  recentTokens.byProgram.set(key, joined);
  recentTokens.length += key.length + joined.length;
}

export function isSource(language: Language): language is SourceLanguage {
  return language.spec.family === 'source';
}

export function headerOf(path: string): string {
  return `==> ${path} <==`;
}

/** One file is its own text; several each stand under their header. */
export function joinFiles(files: Readonly<Files>): string {
  const entries = Object.entries(files);
  return entries.length === 1 ? entries[0]![1] : entries.map(([path, text]) => `${headerOf(path)}\n${text}`).join('\n');
}

export async function sourceLanguage(files: readonly SourceFile[]): Promise<SourceLanguage> {
  const main = files[0]!;
  const paths = files.map((file) => file.path);
  const readers = await Promise.all(files.map((file) => fileReader(file.language)));
  const grammars = files.map((file) => file.language).join();
  const fenceTag = fenceTagOf(main.language, main.path);

  const read = (text: string): Checked<Reading[]> => {
    if (text.length > MAX_PROGRAM_LENGTH)
      return fail('constraint', `The program is longer than ${MAX_PROGRAM_LENGTH.toLocaleString('en')} characters.`);
    if (text.trim() === '') return fail('empty', 'The program is empty.');
    if (text.includes('\0')) return fail('syntax', 'The program holds a NUL character.');
    const texts = splitFiles(text, paths);
    if (!texts) return fail('syntax', `The program needs these lines, once each: ${paths.map(headerOf).join(', ')}`);
    const readings: Reading[] = [];
    for (const [index, { path, isLenient = false }] of files.entries()) {
      const reading = readers[index]!(texts[path]!, isLenient);
      if (!reading.ok) return files.length > 1 ? fail(reading.kind, `${path}: ${reading.reason}`) : reading;
      readings.push(reading.value);
    }
    return ok(readings);
  };

  const parse = (text: string): Checked<Program> => {
    const readings = read(text);
    if (!readings.ok) return readings;
    const canonical = shortHash(readings.value.map((reading) => reading.canonical));
    const skeleton = shortHash(readings.value.map((reading) => reading.skeleton));
    const tokens = tokensIn(readings.value);
    if (!text.includes('\0')) rememberTokens(grammars + canonical, tokens);
    return ok({ text, canonical, skeleton, size: tokens.length });
  };

  return {
    spec: { family: 'source', name: main.language, files },
    starts: {},
    description:
      files.length === 1
        ? `A program is one complete ${fenceTag} file.`
        : `A program is the files ${paths.join(', ')}, each under a line such as "${headerOf(main.path)}".`,
    fenceTag,
    parse,
    tokens(program) {
      const known = recentTokens.byProgram.get(grammars + program.canonical);
      if (known) return known.split('\0');
      const readings = read(program.text);
      return readings.ok ? tokensIn(readings.value) : [];
    },
    filesOf: (program) => splitFiles(program.text, paths)!,
    programOf: (texts) => parse(joinFiles(Object.fromEntries(paths.map((path) => [path, texts[path] ?? ''])))),
  };
}

function tokensIn(readings: readonly Reading[]): string[] {
  return ([] as string[]).concat(...readings.map((reading) => reading.tokens));
}

function splitFiles(text: string, paths: readonly string[]): Files | undefined {
  if (paths.length === 1) return { [paths[0]!]: text };
  const headers = [...text.matchAll(/(?<=^|\n)==> (.+) <==\r?\n/g)].filter((header) => paths.includes(header[1]!));
  const isComplete = headers.length === paths.length && headers.every((header, index) => header[1] === paths[index]);
  if (!isComplete || headers[0]!.index > 0) return undefined;
  const ends = [...headers.slice(1).map((header) => header.index - 1), text.length];
  return Object.fromEntries(
    headers.map(({ 0: line, 1: path, index }, at) => [path, text.slice(index + line.length, ends[at])]),
  );
}

function shortHash(parts: readonly string[]): string {
  return hash('sha256', parts.map((part) => `${part.length}:${part}`).join('')).slice(0, 20);
}
