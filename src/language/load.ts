import { InputError } from '../common/errors.ts';
import { isFile } from '../common/files.ts';
import { packagePath } from '../common/package.ts';
import { isSettings, readSettings, respelt } from '../common/settings.ts';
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

/** A study asks for it once for each of its cells. */
let gridworld: LanguageDefinition | undefined;

/** A built-in language by name, or the one that a YAML file defines. */
export async function loadLanguage(nameOrPath: string): Promise<Language> {
  const name = nameOrPath.toLowerCase();
  if (name === 'gridworld') {
    gridworld ??= definitionIn(packagePath('assets', 'languages', 'gridworld.yaml'));
    return defineLanguage(gridworld);
  }
  if (name === 'arithmetic') return arithmeticLanguage();
  const path = fileNameFor(name);
  if (path) return sourceLanguage([{ path, language: languageNameOf(path) }]);
  if (/\.(ya?ml|json)$/.test(name) || isFile(nameOrPath)) return defineLanguage(definitionIn(nameOrPath), nameOrPath);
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

/** Keys are read in any spelling; the names of primitives and starts stay as they are. */
function definitionIn(path: string): LanguageDefinition {
  const primitive = ([name, fields]: [string, unknown]): [string, unknown] => [
    name,
    isSettings(fields) ? respelt(fields, path) : fields,
  ];
  return respelt(readSettings(path), path, (key, value) =>
    key === 'primitives' && isSettings(value) ? Object.fromEntries(Object.entries(value).map(primitive)) : value,
  ) as LanguageDefinition;
}
