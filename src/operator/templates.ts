import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import Mustache, { type TemplateSpans } from 'mustache';
import { InputError, messageOf } from '../common/errors.ts';
import { readLines } from '../common/files.ts';
import { MAX_MEGABYTES } from '../common/limits.ts';
import { packagePath } from '../common/package.ts';
import { didYouMean } from '../common/suggest.ts';

/** Mustache text by name. A run stores the ones that it uses. */
export type Templates = Readonly<Record<string, string>>;

const FOLDER = packagePath('assets', 'prompts');

export function templateNames(): string[] {
  return readdirSync(FOLDER).map((file) => basename(file, '.txt'));
}

export function builtInTemplate(name: string): string {
  const names = templateNames();
  if (!names.includes(name)) {
    throw new InputError(
      `There is no prompt "${name}".${didYouMean(name, names)} The prompts are: ${names.join(', ')}.`,
    );
  }
  return readTemplate(`${FOLDER}/${name}.txt`);
}

/** The named templates, with a user's replacements: each is a template's text, or the path of a file that holds it. */
export function loadTemplates(names: readonly string[], replacements: Templates = {}): Templates {
  const templates = Object.fromEntries(names.map((name) => [name, builtInTemplate(name)]));
  for (const [name, given] of Object.entries(replacements)) {
    const known = placeholdersIn(name, builtInTemplate(name));
    if (!names.includes(name))
      throw new InputError(`This run does not use the prompt "${name}". It uses: ${names.join(', ')}.`);
    const text = given.includes('{{') ? given : readTemplate(given);
    const unknown = placeholdersIn(name, text).find((placeholder) => !known.includes(placeholder));
    if (unknown) {
      throw new InputError(
        `The prompt "${name}" has no {{${unknown}}}.${didYouMean(unknown, known)} It has: ${known.join(', ')}.`,
      );
    }
    templates[name] = text;
  }
  return templates;
}

/** Values go in as they are, and are never read as template text themselves. */
export function render(template: string, values: object): string {
  return Mustache.render(template, values, {}, { escape: String }).trim();
}

function readTemplate(path: string): string {
  const text = readLines(path, MAX_MEGABYTES.text);
  if (text.trim() === '') throw new InputError(`The prompt in ${path} is empty.`);
  return text;
}

function placeholdersIn(name: string, template: string): string[] {
  const namesIn = (spans: TemplateSpans): string[] =>
    spans.flatMap(([type, value, , , inner]) => [
      ...(['name', '&', '#', '^'].includes(type) && value !== '.' ? [value] : []),
      ...(Array.isArray(inner) ? namesIn(inner) : []),
    ]);
  try {
    return [...new Set(namesIn(Mustache.parse(template)))];
  } catch (error) {
    throw new InputError(`The prompt "${name}" is not a valid template: ${messageOf(error)}.`);
  }
}
