import { InputError } from '../common/errors.ts';
import { isFile, readYaml } from '../common/files.ts';
import { packagePath } from '../common/package.ts';
import { didYouMean } from '../common/suggest.ts';
import type { LanguageSpec } from '../lineage/run.ts';
import type { Language } from './language.ts';
import { defineLanguage } from './typed/define.ts';
import type { LanguageDefinition } from './typed/definition.ts';

const BUILT_IN = ['gridworld'];

/** A built-in language by name, or the one that a YAML file defines. */
export async function loadLanguage(nameOrPath: string): Promise<Language> {
  const name = nameOrPath.toLowerCase();
  if (name === 'gridworld') return languageInFile(packagePath('assets', 'languages', 'gridworld.yaml'));
  if (/\.(ya?ml|json)$/.test(name) || isFile(nameOrPath)) return languageInFile(nameOrPath);
  throw new InputError(
    `Unknown language "${nameOrPath}".${didYouMean(name, BUILT_IN)} Use ${BUILT_IN.join(', ')} or a YAML file.`,
  );
}

/** The language of a stored run. It needs none of the user's files. */
export async function restoreLanguage(spec: LanguageSpec): Promise<Language> {
  if (spec.family === 'typed') return defineLanguage(spec.definition as LanguageDefinition);
  throw new InputError(`This version of ramify has no language of the family "${spec.family}".`);
}

function languageInFile(path: string): Language {
  return defineLanguage(readYaml(path) as LanguageDefinition, path);
}
