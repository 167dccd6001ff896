import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError, messageOf } from '../common/errors.ts';
import { readText } from '../common/files.ts';
import { exampleFile } from '../run/evolve/plan.ts';
import { type Descriptions, jsonSchema } from './schema.ts';

export interface InitOptions {
  /** A task that ships with ramify. */
  readonly example?: string;
  readonly descriptions?: Descriptions;
}

const SCHEMA_FILE = 'task.schema.json';

/** Writes a working task to edit, with a schema for editors, and returns the paths, the task file first. It overwrites nothing. */
export function init(folder = '.', { example = 'knapsack', descriptions }: InitOptions = {}): string[] {
  const task = exampleFile(example);
  const others = readdirSync(dirname(task), { withFileTypes: true }).filter(
    (entry) => entry.isFile() && entry.name !== basename(task),
  );
  const files = Object.entries({
    [basename(task)]: `# yaml-language-server: $schema=./${SCHEMA_FILE}\n${readText(task)}`,
    ...Object.fromEntries(others.map(({ name }) => [name, readText(join(dirname(task), name))])),
    [SCHEMA_FILE]: `${JSON.stringify(jsonSchema('task', descriptions))}\n`,
  }).map(([name, text]) => ({ path: join(folder, name), text }));
  const taken = files.find(({ path }) => existsSync(path));
  if (taken) throw new InputError(`${taken.path} already exists. Name another folder.`);
  try {
    mkdirSync(folder, { recursive: true });
    for (const { path, text } of files) writeFileSync(path, text, { flag: 'wx' });
  } catch (error) {
    throw new InputError(`Cannot write to ${folder}: ${messageOf(error)}`);
  }
  return files.map(({ path }) => path);
}
