import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../../common/errors.ts';
import { isFile } from '../../common/files.ts';
import { packagePath } from '../../common/package.ts';
import { defined } from '../../common/settings.ts';
import { didYouMean } from '../../common/suggest.ts';
import type { Settings } from '../../lineage/run.ts';
import type { GenerationalOptions } from '../generational/options.ts';
import type { Hooks } from '../hooks.ts';
import type { IslandsOptions } from '../islands/options.ts';
import type { Prepared } from '../job.ts';
import { readSettingsFile } from '../settings-file.ts';

export type EvolveOptions = (GenerationalOptions | IslandsOptions) & {
  /** A YAML file of these same options. What is given here wins over it. */
  readonly task?: string;
  /** The name of a task that ships with ramify. */
  readonly example?: string;
};

/** Real code goes to the islands; a typed language to a generational search. */
export async function planEvolution({ task, example, ...given }: Settings, hooks: Hooks): Promise<Prepared> {
  if (task !== undefined && example !== undefined) throw new InputError('Give a task file or --example, not both.');
  const file = example === undefined ? task : exampleFile(String(example));
  const options = { ...(file === undefined ? {} : readSettingsFile(String(file))), ...defined(given) };
  const isCode = ['program', 'files', 'evaluator'].some((key) => key in options);
  return isCode
    ? (await import('../islands/plan.ts')).planIslands({ folder: file && dirname(String(file)), ...options }, hooks)
    : (await import('../generational/plan.ts')).planGenerational(options, hooks);
}

export function exampleFile(name: string): string {
  const fileOf = (example: string): string => packagePath('examples', example, 'task.yaml');
  const names = readdirSync(packagePath('examples')).filter((example) => isFile(fileOf(example)));
  if (names.includes(name.toLowerCase())) return fileOf(name.toLowerCase());
  throw new InputError(
    `There is no example "${name}".${didYouMean(name, names)} The examples are: ${names.join(', ')}.`,
  );
}
