import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import manifest from '../../../package.json' with { type: 'json' };
import { messageOf } from '../../common/errors.ts';
import { cachePath, exclusively, type Waiting } from './cache.ts';

export type Library = typeof import('node-llama-cpp');

const NAME = 'node-llama-cpp';
const VERSION = manifest.devDependencies[NAME];
const GPU_BUILDS: Readonly<Record<string, readonly string[]>> = { cuda: ['cuda', 'cuda-ext'], vulkan: ['vulkan'] };
const ALIASES: Readonly<Record<string, string>> = { darwin: 'mac', win32: 'win', arm: 'armv7l' };

/**
 * Loads llama.cpp's bindings from the cache, after installing them if need be. As a dependency they would bring every
 * user the builds for all GPUs, some 700 MB.
 */
export async function loadLibrary(waiting: Waiting): Promise<Library> {
  const folder = cachePath('runtime', `${VERSION}-${process.platform}-${process.arch}`);
  await ensure([NAME, ...buildsFor(process, [])], folder, waiting);
  const entry = createRequire(join(folder, 'package.json')).resolve(NAME);
  const library: Library = await import(pathToFileURL(entry).href);
  await ensure(buildsFor(process, await library.getLlamaGpuTypes('supported')), folder, waiting).catch((error) => {
    waiting.signal.throwIfAborted();
    waiting.onNotice({ type: 'message', text: `The model runs without the GPU: ${messageOf(error)}` });
  });
  return library;
}

/** The packages that hold llama.cpp for a machine with these kinds of GPU. */
export function buildsFor({ platform, arch }: Record<'platform' | 'arch', string>, gpus: readonly unknown[]): string[] {
  const machine = [platform, arch].map((name) => ALIASES[name] ?? name).join('-');
  const kinds = arch === 'x64' && platform !== 'darwin' ? gpus.flatMap((gpu) => GPU_BUILDS[String(gpu)] ?? []) : [];
  const builds = machine === 'mac-arm64' ? [`${machine}-metal`] : [machine, ...kinds.map((one) => `${machine}-${one}`)];
  return builds.map((build) => `@${NAME}/${build}`);
}

/** A package counts as there only once its mark is written, so that an interrupted install is done again. */
async function ensure(packages: readonly string[], folder: string, waiting: Waiting): Promise<void> {
  const markOf = (name: string): string => join(folder, `${basename(name)}.installed`);
  const missing = (): string[] => packages.filter((name) => !existsSync(markOf(name)));
  if (missing().length === 0) return;
  await mkdir(folder, { recursive: true });
  await exclusively(folder, waiting, async (signal) => {
    const names = missing();
    if (names.length === 0) return;
    waiting.onNotice({ type: 'message', text: `Installing ${names.join(' and ')} with npm, once, to ${folder}` });
    const flags = [
      '--prefix=.',
      '--save',
      '--save-exact',
      '--omit=optional',
      '--ignore-scripts',
      '--no-audit',
      '--no-fund',
    ];
    const args = ['install', ...flags, ...names.map((name) => `${name}@${VERSION}`)];
    // On Windows, npm is a batch file.
    await promisify(execFile)('npm', args, { cwd: folder, signal, shell: process.platform === 'win32' });
    for (const name of names) await writeFile(markOf(name), '');
  });
}
