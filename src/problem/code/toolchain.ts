import { execFile } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { InputError, messageOf } from '../../common/errors.ts';
import { contains, findOnPath, holdsHome, isAllowed, realPath } from './paths.ts';
import { isConfigWithKey, isSecretName } from './secrets.ts';
import type { EvaluatorSpec } from './spec.ts';

/** The user's interpreters, compilers and packages, wherever they are installed. */
export interface Toolchain {
  readonly python?: string;
  readonly readable: readonly string[];
  /** What must stay hidden inside the readable folders. */
  readonly hidden: readonly string[];
  readonly path: readonly string[];
  readonly pythonPath: readonly string[];
  readonly environment: Readonly<Record<string, string>>;
}

interface PythonInstall {
  readonly executable: string;
  readonly prefixes: readonly string[];
  readonly path: readonly string[];
  readonly userBase: string;
  /** Packages of editable installs, which an import hook finds. */
  readonly mapped: readonly string[];
}

const PROBE = `import sys
sys.path[:] = filter(None, sys.path)
import json, site
assert sys.version_info >= (3, 8), "Python 3.8 or later is needed"
hooks = [module for name, module in sys.modules.items() if name.startswith("__editable__")]
print(json.dumps(dict(executable=sys.executable, prefixes=[sys.prefix, sys.base_prefix], path=sys.path,
  userBase=site.getuserbase(), mapped=[path for hook in hooks for path in getattr(hook, "MAPPING", {}).values()])))`;

const TOOLS = ['node', 'cargo', 'go', 'java', 'julia', 'Rscript', 'gcc', 'clang', 'nvcc'];
const PROGRAM_PARTS = /^(bin|lib|lib64|libexec|include|pyvenv\.cfg)$/;
const SUPPORT_PARTS = /^(share|ssl|conf|src|pkg|go\.env|VERSION|nvvm|targets|Python|Resources|.*-conda-.*)$/;

export async function findToolchain(spec: EvaluatorSpec): Promise<Toolchain> {
  // A command may need no Python, but where there is one, `python3` must be the user's and not a shim that cannot run.
  const isOptional = spec.contract === 'command' && !spec.python;
  const python = await probePython(spec.python ?? 'python3', spec.folder).catch((error) => {
    if (!isOptional) throw error;
  });
  const tools = [...(python ? [python.executable] : []), ...TOOLS.flatMap((name) => findOnPath(name) ?? [])].filter(
    (path) => basename(dirname(path)) !== 'shims',
  );
  const links = tools.flatMap(linkChain);
  const prefixes = [
    ...(python?.prefixes ?? []),
    ...links.filter((path) => basename(dirname(path)) === 'bin').map((path) => dirname(dirname(path))),
  ];
  const installed = [...new Set(prefixes)].flatMap((prefix) => partsOf(prefix, spec.folder));
  const searchPath = (python?.path ?? []).filter((path) => existsSync(path));
  const isInstalled = (path: string): boolean =>
    /-packages$|\.(zip|egg)$/.test(path) || installed.some((part) => contains(part, path));
  // The rest are working folders, from PYTHONPATH or an editable install, of which only the code is needed.
  const projects = searchPath.filter(
    (path) => !isInstalled(path) && !holdsHome(path) && realPath(path) !== spec.folder,
  );
  const code = [...projects.flatMap(importableIn), ...(python?.mapped ?? []).flatMap((path) => [path, `${path}.py`])];
  const program = spec.contract === 'command' ? findOnPath(spec.command.trim().split(/\s/)[0] ?? '') : undefined;
  // In the user's order, after an interpreter that is not on it, so that each name finds the same program.
  const usersPath = (process.env.PATH ?? '').split(':').map((folder) => resolve(folder));
  const rustup = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
  const libraries = (process.env.LD_LIBRARY_PATH ?? '').split(':').filter((path) => /^\/.*\/lib\d*\/?$/.test(path));
  const readable = [...installed, ...links, ...searchPath.filter(isInstalled), ...code, ...libraries, rustup];
  return {
    python: python?.executable,
    readable: [...readable, ...(program ? [program] : [])]
      .filter((path) => existsSync(path))
      .flatMap((path) => [resolve(path), realPath(path)]),
    hidden: code.flatMap(secretsUnder),
    path: [...tools, ...(program ? [program] : [])]
      .map((path) => dirname(path))
      .sort((a, b) => usersPath.indexOf(a) - usersPath.indexOf(b)),
    pythonPath: projects,
    environment: {
      RUSTUP_HOME: rustup,
      ...(python && { PYTHONUSERBASE: python.userBase }),
      ...(libraries.length > 0 && { LD_LIBRARY_PATH: libraries.join(':') }),
    },
  };
}

async function probePython(python: string, folder: string): Promise<PythonInstall> {
  try {
    // In the task's folder, where a version manager looks for its choice.
    const options = { cwd: folder, env: withAbsoluteSearchPaths(), timeout: 60_000 };
    const { stdout } = await promisify(execFile)(python, ['-c', PROBE], options);
    return JSON.parse(stdout.trim().split('\n').at(-1) ?? '');
  } catch (error) {
    const cause = messageOf(error).trim().split('\n').at(-1);
    throw new InputError(`Cannot run ${python} (${cause}). Name the interpreter with --python.`);
  }
}

/** The probe has no sandbox, and in the task's folder an empty or relative entry would find the task's files. */
function withAbsoluteSearchPaths(): NodeJS.ProcessEnv {
  const environment = { ...process.env };
  for (const name of ['PATH', 'PYTHONPATH', 'LD_LIBRARY_PATH'])
    environment[name] &&= environment[name]
      .split(delimiter)
      .map((entry) => resolve(entry))
      .join(delimiter);
  return environment;
}

function linkChain(path: string): string[] {
  const isLink = lstatSync(path).isSymbolicLink();
  return [path, ...(isLink ? linkChain(resolve(realPath(dirname(path)), readlinkSync(path))) : [])];
}

function entriesOf(folder: string): string[] {
  return isAllowed(folder, 'R_OK') && statSync(folder).isDirectory() ? readdirSync(folder) : [];
}

/** An installation's own folders. A prefix such as `~/.local` holds the user's data beside them. */
function partsOf(prefix: string, taskFolder: string): string[] {
  const isShared = holdsHome(prefix) || basename(prefix) === '.local' || contains(realPath(prefix), taskFolder);
  return entriesOf(prefix)
    .filter((name) => PROGRAM_PARTS.test(name) || (!isShared && SUPPORT_PARTS.test(name)))
    .map((name) => join(prefix, name));
}

function importableIn(folder: string): string[] {
  const isModule = (name: string): boolean => /\.(py|so|dist-info|egg-info|libs)$/.test(name);
  return entriesOf(folder)
    .filter((name) => !isSecretName(name) && (isModule(name) || entriesOf(join(folder, name)).some(isModule)))
    .map((name) => join(folder, name));
}

function secretsUnder(folder: string): string[] {
  return entriesOf(folder).flatMap((name) => {
    const path = join(folder, name);
    if (lstatSync(path).isSymbolicLink()) return [];
    return isSecretName(name) || isConfigWithKey(path) ? [path] : secretsUnder(path);
  });
}
