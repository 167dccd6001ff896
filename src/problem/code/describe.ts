import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename, dirname, extname, join, relative, resolve } from 'node:path';
import { InputError } from '../../common/errors.ts';
import { readText } from '../../common/files.ts';
import { modulesToPreload } from './imports.ts';
import { realPath, staysInside } from './paths.ts';
import { hasKnownKey, smallText } from './secrets.ts';
import type { Contract, EvaluatorSpec } from './spec.ts';
import { findTaskFiles } from './task-files.ts';

export type EvaluatorSource = { readonly file: string } | { readonly command: string };

export interface DescribeOptions {
  /** The task's folder. By default the evaluator's own, or the working folder for a command. */
  readonly folder?: string;
  /** The paths of the starting program's files, whose imports are kept warm too. */
  readonly programs?: readonly string[];
  /** Paths that candidates must not see, such as the run's output folder. */
  readonly exclude?: readonly string[];
  /** The interpreter's name or path. By default `python3`. */
  readonly python?: string;
  /** OpenEvolve's `cascade_evaluation`, `cascade_thresholds` and `feature_dimensions`. */
  readonly cascade?: boolean;
  readonly thresholds?: readonly number[];
  readonly featureDimensions?: readonly string[];
  /** ShinkaEvolve's `extra_cmd_args`. */
  readonly args?: Readonly<Record<string, string | number | boolean>>;
}

/** Recognises an evaluator's contract and fingerprints its files. It runs nothing. */
export async function describeEvaluator(
  source: EvaluatorSource,
  options: DescribeOptions = {},
): Promise<EvaluatorSpec> {
  const folder = realPath(options.folder ?? ('file' in source ? dirname(source.file) : '.'));
  const contract = 'file' in source ? recognise(source.file, folder, options) : commandContract(source.command, folder);
  const task = await findTaskFiles(folder, { ...contract, exclude: options.exclude ?? [] });
  const fingerprint = createHash('sha256')
    .update(JSON.stringify([contract, task.dependencies.map((path) => [path, task.files[path]])]))
    .digest('hex');
  const sources = [
    ...('file' in contract ? [contract.file, ...task.dependencies].map((path) => join(folder, path)) : []),
    ...(options.programs ?? []),
  ].filter((path) => path.endsWith('.py'));
  const preload = modulesToPreload([...new Set(sources)].map(smallText), Object.keys(task.files));
  // Not the real path: a virtual environment's interpreter is a link, and is known by where the link is.
  const python = options.python?.includes('/') ? resolve(options.python) : options.python;
  return { ...contract, ...task, fingerprint, preload, ...(python && { python }) };
}

function commandContract(command: string, folder: string): Contract {
  if (!command.trim()) throw new InputError('The evaluator command is empty.');
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`The task's folder ${folder} does not exist.`);
  return { contract: 'command', command };
}

function recognise(path: string, folder: string, options: DescribeOptions): Contract {
  const text = readText(path, 16);
  const file = relative(folder, join(realPath(dirname(path)), basename(path)));
  if (!staysInside(file)) throw new InputError(`The evaluator ${path} is not in the task's folder, ${folder}.`);
  if (hasKnownKey(text)) throw new InputError(`${path} holds an API key, which candidates could read. Remove it.`);
  const extension = extname(path).toLowerCase();
  if (extension === '.js' || extension === '.mjs') {
    if (/\bexport\b[^;(]{0,500}\bevaluate\b/.test(text)) return { contract: 'javascript', file };
    throw new InputError(`${path} must have \`export function evaluate(candidate)\`.`);
  }
  if (extension !== '.py')
    throw new InputError(
      `${path} is neither a Python nor a JavaScript evaluator. Give any other as a command that prints a JSON score.`,
    );
  const isScript = text.includes('--program_path') && text.includes('--results_dir');
  const hasFunction = /^[ \t]*(async )?def evaluate(_stage1)?\s*\(|^evaluate\s*=|^from .* import .*\bevaluate\b/m.test(
    text,
  );
  if (isScript || (!hasFunction && text.includes('results_dir'))) {
    const args = Object.entries(options.args ?? {}).flatMap(([key, value]) => [
      `--${key}`,
      typeof value === 'boolean' ? (value ? 'True' : 'False') : String(value),
    ]);
    return { contract: 'shinka', file, args };
  }
  if (!hasFunction)
    throw new InputError(
      `${path} must define evaluate(program_path), as for OpenEvolve, or take --program_path and --results_dir, as for ShinkaEvolve.`,
    );
  const { cascade = true, thresholds = [0.5, 0.75], featureDimensions = [] } = options;
  // A constant, as in the result for a failure, does not show that a good program gets one.
  const hasCombinedScore = /^[^#\n]*["']combined_score["'] *(:|\] *=) *(?![ =]|-?[\d.]+ *([,}#]|$)|float\(["'])/m.test(
    text,
  );
  return { contract: 'openevolve', file, thresholds: cascade ? thresholds : null, featureDimensions, hasCombinedScore };
}
