import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cpus, release, totalmem, type } from 'node:os';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { cachePath } from '../../src/model/embedded/cache.ts';

const FOLDER = cachePath('bench-peers');
export const PYTHON = join(FOLDER, 'bin', 'python');

const python = (...args: string[]): string => execFileSync(PYTHON, args, { encoding: 'utf8' }).trim();

/** Installs those that are missing. The environment is kept between runs. */
export function install(peers: readonly string[]): void {
  if (!existsSync(PYTHON)) execFileSync('python3', ['-m', 'venv', FOLDER]);
  if (peers.length === 0) return;
  console.error(`Peers in ${FOLDER}: ${peers.join(', ')}`);
  python('-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', ...peers);
}

export function describeMachine(peers: readonly string[]): string {
  const list = 'import sys, importlib.metadata as m; [print(name, m.version(name)) for name in sys.argv[1:]]';
  const versions = [`ramify ${manifest.version}`, `Node ${process.versions.node}`, python('--version')];
  const installed = python('-c', list, ...peers).split('\n');
  const hardware = `${cpus().length} x ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${[...versions, ...installed].filter(Boolean).join(', ')}. ${hardware}, ${type()} ${release()}.`;
}
