import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, extname, join, relative, sep } from 'node:path';
import { InputError } from '../../common/errors.ts';
import { isFile, MEGABYTE } from '../../common/files.ts';
import { importedModules } from './imports.ts';
import { contains, holdsHome, isAllowed, realPath, staysInside } from './paths.ts';
import { holdsKey, isSecretName, smallText } from './secrets.ts';
import type { TaskFiles } from './spec.ts';

const MAX_FILES = 20_000;
const MAX_MEGABYTES = 4096;

const GENERATED = /^(runs|openevolve_output)$|(^|\/)(node_modules|__pycache__)$/;
/** A folder with one of these is an environment, a build or a run's output. */
const GENERATED_MARKS = ['pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG', 'run.sqlite', 'programs.sqlite'];
const BUILD_FILE = /^(Makefile|CMakeLists\.txt|Cargo\.toml|go\.mod|package\.json)$/;
const SCRIPT = /\.(sh|bash|mk)$|Makefile$|CMakeLists\.txt$/;
const SOURCE = /\.(py|[cm]?[jt]s|c|cc|cpp|cu|h|hpp|rs|go|java|jl|r|toml|ya?ml)$/i;

export interface TaskRoots {
  /** The evaluator's file, relative to the folder. */
  readonly file?: string;
  readonly command?: string;
  /** Paths that candidates must not see, such as the run's output. */
  readonly exclude: readonly string[];
}

/**
 * Decides which files of a task's folder candidates can read: all that hold no secret, or,
 * where the folder is not the task's own (the home folder, or a very large one), only those that the evaluator names.
 */
export async function findTaskFiles(folder: string, roots: TaskRoots): Promise<TaskFiles> {
  const excluded = roots.exclude.map(realPath);
  const withheld = new Set<string>();

  const generated = new Map([['.', false]]);

  function isGenerated(path: string): boolean {
    const isMarked = (): boolean =>
      !isFile(join(folder, path)) && GENERATED_MARKS.some((mark) => existsSync(join(folder, path, mark)));
    const answer = generated.get(path) ?? (isGenerated(dirname(path)) || GENERATED.test(path) || isMarked());
    generated.set(path, answer);
    return answer;
  }

  function* walk(path: string, ancestors: readonly string[] = []): Generator<string> {
    const full = join(folder, path);
    if (!isAllowed(full, 'R_OK')) return;
    const real = realPath(full);
    if (excluded.includes(real) && isFile(real)) withheld.add(path);
    if (isGenerated(path) || ancestors.includes(real) || excluded.some((each) => contains(each, real))) return;
    const names = [...path.split('/'), ...relative(folder, real).split(sep)].filter((name) => name !== '..');
    const info = statSync(real);
    if (info.isDirectory() && contains(real, folder)) return;
    if (names.some(isSecretName) || (info.isFile() ? holdsKey(real) : holdsHome(real))) withheld.add(path);
    else if (info.isFile()) yield path;
    else if (info.isDirectory())
      for (const name of readdirSync(real)) yield* walk(`${path}/${name}`, [...ancestors, real]);
  }

  /** The files at or under the paths, or nothing if they are past the limits. */
  function list(paths: Iterable<string>): string[] | undefined {
    const found: string[] = [];
    let bytes = 0;
    for (const path of paths)
      for (const file of walk(path)) {
        bytes += statSync(join(folder, file)).size;
        if (found.push(file) > MAX_FILES || bytes > MAX_MEGABYTES * MEGABYTE) return undefined;
      }
    return found;
  }

  const isShared = holdsHome(folder) || folder === realPath(tmpdir());
  const all = isShared ? undefined : list(readdirSync(folder));
  const dependencies = new Set(roots.file ? [roots.file] : all?.filter((path) => BUILD_FILE.test(path)));
  const followed = new Set<string>();
  const follow = (names: readonly string[], from: string): void => {
    for (const name of names) {
      const matches = name.includes('*')
        ? (all ?? []).filter((path) => extname(name) !== '' && extname(path) === extname(name))
        : [join(name), join(from, name)].map((path) => path.replace(/\/$/, '')).filter(staysInside);
      const found = list(matches.filter((path) => !followed.has(path) && followed.add(path)));
      if (!found || dependencies.size > MAX_FILES)
        throw new InputError(
          `The evaluator uses "${name}", which takes the task past the limit of ${MAX_FILES} files or ${MAX_MEGABYTES} MB.`,
        );
      for (const path of found) dependencies.add(path);
    }
  };
  follow(words(roots.command ?? ''), '.');
  for (const path of dependencies) follow(namesIn(join(folder, path)), dirname(path));

  const files: [string, string][] = [];
  for (const path of [...new Set([...dependencies, ...(all ?? [])])].sort())
    files.push([path, await hashFile(join(folder, path))]);
  return {
    folder,
    files: Object.fromEntries(files),
    dependencies: [...dependencies].sort(),
    withheld: [...withheld].sort(),
  };
}

/** The files that the evaluator depends on and that have changed or gone since it was described. */
export async function changedFiles({ folder, files, dependencies }: TaskFiles): Promise<string[]> {
  const changed: string[] = [];
  for (const path of dependencies) {
    const full = join(folder, path);
    if (!isFile(full) || (await hashFile(full)) !== files[path]) changed.push(path);
  }
  return changed;
}

/** The texts in a file that may be paths: a script's words, or a program's strings and imports. */
function namesIn(path: string): string[] {
  if (SCRIPT.test(basename(path))) return words(smallText(path).replace(/^\s*#.*/gm, ''));
  if (!SOURCE.test(path)) return [];
  const text = smallText(path);
  // A string that stops at `{` is a template, of which the folder is known.
  const strings =
    text.match(/(?<=["'`])[\w./*][\w ./*-]{0,200}(?=["'`])|(?<=["'`])[\w./-]{1,200}\/(?=\w*\$?\{)/g) ?? [];
  const modules = importedModules(text, 'anywhere').map((name) => name.replace(/^\.+/, '').replaceAll('.', '/'));
  return [...strings, ...modules.flatMap((name) => [`${name}.py`, name])];
}

function words(script: string): string[] {
  return script.match(/[\w./*-]+/g) ?? [];
}

export async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  const chunks = statSync(path).size > MEGABYTE ? createReadStream(path) : [readFileSync(path)];
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}
