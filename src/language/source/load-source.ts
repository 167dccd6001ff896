import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { InputError } from '../../common/errors.ts';
import { readText } from '../../common/files.ts';
import { MAX_MEGABYTES } from '../../common/limits.ts';
import { didYouMean } from '../../common/suggest.ts';
import type { Program } from '../../lineage/candidate.ts';
import { fileReader } from './file-reader.ts';
import { fileNameFor, languageNameOf, SOURCE_NAMES, type SourceName } from './names.ts';
import { type Files, type SourceFile, type SourceLanguage, sourceLanguage } from './source-language.ts';

export interface SourceOptions {
  /** The folder that the files' names are relative to. By default, the main file's. */
  readonly root?: string;
  /** The language of the main file, where its extension does not tell. */
  readonly language?: string;
}

export interface Source {
  readonly language: SourceLanguage;
  readonly start: Program;
}

/** The language and the start of one or several files, the main one first. Paths are taken from the working folder. */
export async function loadSource(paths: readonly string[], options: SourceOptions = {}): Promise<Source> {
  if (paths.length === 0) throw new InputError('Name at least one file to evolve.');
  const root = resolve(options.root ?? dirname(paths[0]!));
  const texts: Files = {};
  for (const path of paths) {
    const name = relative(root, path).split(sep).join('/');
    if (name.startsWith('../') || isAbsolute(name)) throw new InputError(`${path} is outside the folder ${root}.`);
    if (Object.hasOwn(texts, name)) throw new InputError(`${path} is named twice.`);
    const text = readText(path, MAX_MEGABYTES.source);
    // Compilers take a CR alone for a line end, where the grammars would see one long line.
    texts[name] = text.includes('\n') ? text : text.replaceAll('\r', '\n');
  }
  return sourceOf(texts, options.language);
}

/** As `loadSource`, for texts that are already in memory. */
export async function sourceOf(texts: Readonly<Files>, mainLanguage?: string): Promise<Source> {
  const files: SourceFile[] = [];
  for (const [path, text] of Object.entries(texts)) {
    const language = files.length === 0 && mainLanguage ? named(mainLanguage) : languageBeside(path, files[0]);
    const reading = (await fileReader(language))(text, true);
    files.push({ path, language, isLenient: reading.ok && reading.value.isDoubtful });
  }
  const language = await sourceLanguage(files);
  const start = language.programOf(texts);
  if (start.ok) return { language, start: start.value };
  const advice = start.kind === 'syntax' ? '\nIf the code is valid, give "text" as its language.' : '';
  throw new InputError(`Cannot start from ${Object.keys(texts).join(', ')}. ${start.reason}${advice}`);
}

function named(language: string): SourceName {
  const file = fileNameFor(language);
  if (file) return languageNameOf(file);
  const hint = didYouMean(language, SOURCE_NAMES);
  throw new InputError(`Unknown source language "${language}".${hint} Use one of ${SOURCE_NAMES.join(', ')}.`);
}

function languageBeside(path: string, main: SourceFile | undefined): SourceName {
  return main?.language === 'c' && path.endsWith('.h') ? 'c' : languageNameOf(path);
}
