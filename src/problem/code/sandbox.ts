import { mkdirSync, mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError, messageOf } from '../../common/errors.ts';
import { packagePath } from '../../common/package.ts';
import { findConfinement } from './confine.ts';
import { ConfinedProcess } from './confined-process.ts';
import { contains, holdsHome, realPath } from './paths.ts';
import { Pipes } from './pipes.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';
import type { EvaluatorSpec, Grants, Limits } from './spec.ts';
import { findToolchain } from './toolchain.ts';

/** The only variables of the user's that a candidate sees. */
const PASSED_ON =
  /^(LANG|LC_[A-Z]+|TZ|[A-Z]+_NUM_THREADS|PYTHONHASHSEED|PYTHONNOUSERSITE|(CUDA|HIP|ROCR)_VISIBLE_DEVICES)$/;

/** Starts confined processes for one task. */
export interface Sandbox {
  readonly snapshot: Snapshot;
  readonly python?: string;
  /** Whether a process can serve several candidates: its leftovers can be found, and forking is safe. */
  readonly canStayWarm: boolean;
  /** Starts the command, which is told its scratch folder, and can also read the paths given. */
  start(command: (scratch: string) => readonly string[], readable?: readonly string[]): ConfinedProcess;
}

export async function openSandbox(spec: EvaluatorSpec, limits: Limits, grants: Grants): Promise<Sandbox> {
  const [confinement, toolchain] = await Promise.all([findConfinement(grants), findToolchain(spec)]);
  const { hasNamespaces } = confinement;
  const buildCache = grants.buildCache && makeBuildCache(grants.buildCache, spec.folder);
  const snapshot = takeSnapshot(spec);
  const pipes = process.platform === 'linux' ? new Pipes(snapshot.root) : undefined;
  const helpers = packagePath('assets', 'python');
  const environment = {
    LANG: 'C.UTF-8',
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
    ...toolchain.environment,
    PATH: [...new Set([...toolchain.path, '/usr/local/bin', '/usr/bin', '/bin'])].join(':'),
    PYTHONPATH: [helpers, ...toolchain.pythonPath].join(':'),
    PYTHONDONTWRITEBYTECODE: '1',
    PYTHONUNBUFFERED: '1',
    PYTHONUTF8: '1',
    MPLBACKEND: 'Agg',
    ...(buildCache && {
      RAMIFY_BUILD_CACHE: buildCache,
      XDG_CACHE_HOME: buildCache,
      CARGO_HOME: join(buildCache, 'cargo'),
      GOMODCACHE: join(buildCache, 'go-modules'),
    }),
  };
  return {
    snapshot,
    python: toolchain.python,
    canStayWarm: hasNamespaces && !grants.gpu,
    start(command, readable = []) {
      const scratch = hasNamespaces ? '/tmp' : mkdtempSync(join(snapshot.root, 'scratch-'));
      const prefix = confinement.prefix({
        ...grants,
        buildCache,
        readable: [...toolchain.readable, helpers, snapshot.shared, ...readable],
        hidden: [realPath(homedir()), realPath('.'), spec.folder, '/usr/src', ...toolchain.hidden],
        scratch,
        scratchMegabytes: limits.memory,
      });
      const env = { ...environment, HOME: scratch, TMPDIR: scratch };
      const confined = new ConfinedProcess([...prefix, ...command(scratch)], { env, limits, hasNamespaces, pipes });
      // What cannot be removed now goes with the snapshot.
      if (!hasNamespaces) confined.ended.then(() => rm(scratch, { recursive: true })).catch(() => {});
      return confined;
    },
  };
}

function makeBuildCache(path: string, taskFolder: string): string {
  if (holdsHome(path) || contains(realPath(path), taskFolder) || realPath(path) === '/tmp')
    throw new InputError(
      `Candidates can read and change all of the build cache, so ${path} cannot be it. Name a new folder.`,
    );
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw new InputError(`Cannot make the build cache ${path}: ${messageOf(error)}`);
  }
  return realPath(path);
}
