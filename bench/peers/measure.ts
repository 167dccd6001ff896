import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { packagePath } from '../../src/common/package.ts';

/** What a command used, with all its descendants. */
export interface Usage {
  readonly seconds: number;
  /** User and system seconds. */
  readonly cpu: number;
  /** The peak of memory. */
  readonly megabytes: number;
  readonly stdout: string;
}

export interface Place {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
}

/** Runs a command to its end, and throws if it fails. */
export async function measure(command: readonly string[], { cwd, env }: Place = {}): Promise<Usage> {
  // No key reaches a contestant, nor a setting that slows it, such as OPENBLAS_CORETYPE or NODE_OPTIONS.
  const { PATH, HOME, LANG, TMPDIR } = process.env;
  const child = spawn('python3', [packagePath('bench', 'peers', 'measure.py'), ...command], {
    cwd,
    env: { PATH, HOME, LANG, TMPDIR, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const outputs = Promise.all(child.stdio.slice(1).map((stream) => text(stream as Readable)));
  const [[code], [stdout, stderr, usage]] = await Promise.all([once(child, 'close'), outputs]);
  if (code !== 0) throw new Error(`${command.join(' ')} ended with ${code}:\n${(stderr || stdout)!.slice(-3000)}`);
  return { ...JSON.parse(usage!), stdout };
}

/** Measures the built command line. */
export function ramify(args: readonly (string | number)[], place?: Place): Promise<Usage> {
  return measure([process.execPath, packagePath('dist', 'ramify.cjs'), ...args.map(String)], place);
}
