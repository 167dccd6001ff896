import { extname } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { isFile, readText } from '../../common/files.ts';
import { MAX_MEGABYTES } from '../../common/limits.ts';
import { didYouMean, excerpt } from '../../common/suggest.ts';
import type { Language } from '../../language/language.ts';
import { loadLanguage } from '../../language/load.ts';
import { loadSource } from '../../language/source/load-source.ts';
import { fileNameFor } from '../../language/source/names.ts';
import { isSource } from '../../language/source/source-language.ts';
import { defineLanguage } from '../../language/typed/define.ts';
import type { LanguageDefinition } from '../../language/typed/definition.ts';
import type { Program } from '../../lineage/candidate.ts';

/** A built-in language's name, a YAML file, or a definition in the form of that file. */
export const languageChoice = z.custom<string | LanguageDefinition>(
  (value) => typeof value === 'string' || (typeof value === 'object' && value !== null),
  "expected a language's name, a YAML file or a definition",
);

export interface Start {
  readonly language: Language;
  readonly start: Program;
  /** How the user named it. */
  readonly label: string;
}

export async function chooseLanguage(choice: string | LanguageDefinition): Promise<Language> {
  return typeof choice === 'string' ? loadLanguage(choice) : defineLanguage(choice, 'language');
}

function isSourceFile(path: string): boolean {
  const extension = extname(path).slice(1).toLowerCase();
  return extension !== 'txt' && fileNameFor(extension) !== undefined;
}

/** `given` is one of the language's named starts, a file, or the program itself. */
export async function resolveStart(choice: string | LanguageDefinition | undefined, given?: string): Promise<Start> {
  const language = await chooseLanguage(choice ?? 'gridworld');
  if (given !== undefined && isFile(given)) {
    // Without a language, a file is source code if its extension says so.
    const isCode = choice === undefined ? isSourceFile(given) : isSource(language);
    if (isCode) return { ...(await loadSource([given], { language: choice as string | undefined })), label: given };
  }
  const names = Object.keys(language.starts);
  const label = given ?? (names.includes('medium') ? 'medium' : names[0]);
  if (label === undefined)
    throw new InputError(`${language.spec.name} has no start of its own. Give one with --start.`);
  const named = names.find((name) => name.toLowerCase() === label.toLowerCase());
  const text =
    named === undefined ? (isFile(label) ? readText(label, MAX_MEGABYTES.text) : label) : language.starts[named]!;
  const start = language.parse(text);
  const isMissingFile = text === label && /^[^()\n=]+\.[a-z]\w*$/i.test(label);
  // In Python, "solver.py" is a valid program too.
  if (isMissingFile && (!start.ok || isSource(language)))
    throw new InputError(`The start file ${label} does not exist.`);
  if (start.ok) return { language, start: start.value, label: named ?? label };
  const hint =
    text === label && /^\w+$/.test(label) && names.length > 0
      ? ` The named starts are ${names.join(', ')}.${didYouMean(label, names)}`
      : '';
  throw new InputError(
    `The start "${excerpt(label)}" is not a valid ${language.spec.name} program. ${start.reason}${hint}`,
  );
}
