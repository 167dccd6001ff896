import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { isFile, readText } from '../../common/files.ts';
import { didYouMean, excerpt } from '../../common/suggest.ts';
import type { Language } from '../../language/language.ts';
import { loadLanguage } from '../../language/load.ts';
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

/** `given` is one of the language's named starts, a file, or the program itself. */
export async function resolveStart(choice: string | LanguageDefinition | undefined, given?: string): Promise<Start> {
  const language = await chooseLanguage(choice ?? 'gridworld');
  const names = Object.keys(language.starts);
  const label = given ?? (names.includes('medium') ? 'medium' : names[0]);
  if (label === undefined)
    throw new InputError(`${language.spec.name} has no start of its own. Give one with --start.`);
  const named = names.find((name) => name.toLowerCase() === label.toLowerCase());
  const text = named === undefined ? (isFile(label) ? readText(label, 4) : label) : language.starts[named]!;
  const start = language.parse(text);
  if (start.ok) return { language, start: start.value, label: named ?? label };
  if (text === label && /^[^()\n]+\.[a-z]\w*$/i.test(label))
    throw new InputError(`The start file ${label} does not exist.`);
  const hint =
    text === label && /^\w+$/.test(label) && names.length > 0
      ? ` The named starts are ${names.join(', ')}.${didYouMean(label, names)}`
      : '';
  throw new InputError(
    `The start "${excerpt(label)}" is not a valid ${language.spec.name} program. ${start.reason}${hint}`,
  );
}
