import { readdirSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { InputError } from '../../common/errors.ts';
import { isFile, readLines } from '../../common/files.ts';
import { MAX_MEGABYTES } from '../../common/limits.ts';
import { loadSource, type Source } from '../../language/source/load-source.ts';
import { checkMarkers } from '../../operator/edit/apply-reply.ts';
import { describeEvaluator, type EvaluatorSpec } from '../../problem/code/evaluator.ts';
import { hasLiteralKey } from './config/endpoints.ts';
import type { PeerConfig } from './config/peer-config.ts';
import type { CheckedOptions } from './options.ts';

export interface Task extends Source {
  readonly evaluator: EvaluatorSpec;
}

/** Reads the files to evolve and recognises their evaluator. It runs nothing. */
export async function readTask(options: CheckedOptions, config: PeerConfig): Promise<Task> {
  const { program, files = [], evaluator: file, score: command } = options;
  if ((file === undefined) === (command === undefined))
    throw new InputError('A task needs one of "evaluator", a file, and "score", a command that prints a JSON score.');
  const paths = program === undefined ? files : [program, ...files.filter((other) => other !== program)];
  if (paths.length === 0) throw new InputError('A task needs a "program" or "files" to evolve.');
  if (file !== undefined && paths.some((path) => resolve(path) === resolve(file)))
    throw new InputError(`${file} cannot be both the evaluator and a file to evolve.`);

  const folder =
    file === undefined ? resolve(options.folder ?? folderAround(paths)) : evaluatorsFolder(file, paths, options.folder);
  const root = paths.every((path) => isInside(folder, path)) ? folder : folderAround(paths);
  const source = await loadSource(paths, { root, language: options.language });
  checkMarkers(source.language, source.start);
  const evaluator = await describeEvaluator(file === undefined ? { command: command! } : { file }, {
    ...config.evaluator,
    folder: file === undefined ? root : folder,
    programs: paths,
    exclude: config.models.some(hasLiteralKey) ? [options.config!] : [],
    python: options.python,
    featureDimensions: options.features,
  });
  return { ...source, evaluator };
}

/** ShinkaEvolve tasks often describe themselves in their launcher, which is read as text and never run. */
export function launcherDescription({ contract, folder }: EvaluatorSpec): string | undefined {
  const launcher = join(folder, 'run_evo.py');
  if (contract !== 'shinka' || !isFile(launcher)) return undefined;
  return /task_sys_msg\s*=\s*"""(.*?)"""/is.exec(readLines(launcher, MAX_MEGABYTES.text))?.[1]?.trim();
}

/** A peer's config that stands beside the evaluator. */
export function configBeside({ contract, folder }: EvaluatorSpec): string | undefined {
  if (contract !== 'openevolve' && contract !== 'shinka') return undefined;
  return readdirSync(folder).find((name) => /^(config|shinka).*\.ya?ml$/i.test(name));
}

/** The evaluator's own, unless a task file's folder holds it and the program in different places. */
function evaluatorsFolder(file: string, paths: readonly string[], taskFolder?: string): string {
  const all = [file, ...paths];
  return folderAround(taskFolder && all.every((path) => isInside(resolve(taskFolder), path)) ? all : [file]);
}

function isInside(folder: string, path: string): boolean {
  return resolve(path).startsWith(join(folder, sep));
}

function folderAround(paths: readonly string[]): string {
  let folder = dirname(resolve(paths[0]!));
  while (!paths.every((path) => isInside(folder, path)) && folder !== dirname(folder)) folder = dirname(folder);
  return folder;
}
