import { InputError } from '../common/errors.ts';
import { isFile, readYaml } from '../common/files.ts';
import { packagePath } from '../common/package.ts';
import { didYouMean } from '../common/suggest.ts';
import type { LanguageSpec } from '../lineage/run.ts';
import { type ArithmeticOptions, arithmeticLanguage } from './arithmetic/arithmetic.ts';
import type { Language } from './language.ts';
import { fileNameFor, languageNameOf, SOURCE_NAMES } from './source/names.ts';
import { type SourceSpec, sourceLanguage } from './source/source-language.ts';
import { defineLanguage } from './typed/define.ts';
import type { LanguageDefinition } from './typed/definition.ts';

export { languageNameOf };

const BUILT_IN = ['gridworld', 'arithmetic', ...SOURCE_NAMES];

/** A built-in language by name, or the one that a YAML file defines. */
export async function loadLanguage(nameOrPath: string): Promise<Language> {
  const name = nameOrPath.toLowerCase();
  if (name === 'gridworld') return languageInFile(packagePath('assets', 'languages', 'gridworld.yaml'));
  if (name === 'arithmetic') return arithmeticLanguage();
  const path = fileNameFor(name);
  if (path) return sourceLanguage([{ path, language: languageNameOf(path) }]);
  if (/\.(ya?ml|json)$/.test(name) || isFile(nameOrPath)) return languageInFile(nameOrPath);
  throw new InputError(
    `Unknown language "${nameOrPath}".${didYouMean(name, BUILT_IN)} Use ${BUILT_IN.join(', ')} or a YAML file.`,
  );
}

/** The language of a stored run. It needs none of the user's files. */
export async function restoreLanguage(spec: LanguageSpec): Promise<Language> {
  if (spec.family === 'typed') return defineLanguage(spec.definition as LanguageDefinition);
  if (spec.family === 'arithmetic') return arithmeticLanguage(spec.options as ArithmeticOptions);
  if (spec.family === 'source') return sourceLanguage((spec as SourceSpec).files);
  throw new InputError(`This version of ramify has no language of the family "${spec.family}".`);
}

function languageInFile(path: string): Language {
  return defineLanguage(readYaml(path) as LanguageDefinition, path);
}
