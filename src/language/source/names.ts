import { extname } from 'node:path';

/** The extensions of each language, the usual one first. */
const EXTENSIONS = {
  python: ['py', 'pyi', 'pyw'],
  javascript: ['js', 'mjs', 'cjs', 'jsx'],
  typescript: ['ts', 'mts', 'cts'],
  tsx: ['tsx'],
  c: ['c'],
  cpp: ['cpp', 'cc', 'cxx', 'c++', 'h', 'hpp', 'hh', 'hxx'],
  rust: ['rs'],
  go: ['go'],
  java: ['java'],
  text: ['txt'],
} as const;

export type SourceName = keyof typeof EXTENSIONS;

export const SOURCE_NAMES = Object.keys(EXTENSIONS) as SourceName[];

const ALIASES = new Map([
  ['python3', 'py'],
  ['node', 'js'],
  ['nodejs', 'js'],
  ['golang', 'go'],
  ['plain', 'txt'],
  ['plaintext', 'txt'],
]);

/** Languages that users name but that have no grammar here, with their extensions. */
const TEXT_LANGUAGES = new Map(
  Object.entries({
    cuda: 'cu',
    metal: 'metal',
    julia: 'jl',
    r: 'r',
    swift: 'swift',
    fortran: 'f90',
    sql: 'sql',
    bash: 'sh',
    markdown: 'md',
    json: 'json',
  }),
);

/** The language of a file by its extension; `text` where there is no grammar for it. */
export function languageNameOf(path: string): SourceName {
  const extension = extname(path).slice(1).toLowerCase();
  return SOURCE_NAMES.find((name) => EXTENSIONS[name].some((known) => known === extension)) ?? 'text';
}

/** The file name for a program in a language, as a user or a fence names it; undefined for an unknown one. */
export function fileNameFor(language: string): string | undefined {
  const word = language.trim().toLowerCase();
  const name = SOURCE_NAMES.find((known) => known === word);
  const extension = name ? EXTENSIONS[name][0] : (ALIASES.get(word) ?? TEXT_LANGUAGES.get(word));
  if (extension) return `program.${extension}`;
  const path = `program.${word}`;
  return languageNameOf(path) !== 'text' || ['txt', ...TEXT_LANGUAGES.values()].includes(word) ? path : undefined;
}

/** What follows the opening fence of a file's code. */
export function fenceTagOf(name: SourceName, path: string): string {
  if (name !== 'text') return name;
  return [...TEXT_LANGUAGES].find(([, extension]) => path.toLowerCase().endsWith(`.${extension}`))?.[0] ?? name;
}
