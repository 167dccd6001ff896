import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { InputError } from '../../common/errors.ts';
import { isFile, MEGABYTE } from '../../common/files.ts';
import { findOnPath } from './paths.ts';
import type { Grants } from './spec.ts';

/** What a confined process can reach. All paths are absolute. */
export interface Access extends Grants {
  readonly readable: readonly string[];
  /** Kept out of reach even inside a readable folder. */
  readonly hidden: readonly string[];
  readonly scratch: string;
  readonly scratchMegabytes: number;
}

/** A way to confine a process on this system. */
export interface Confinement {
  /** Whether the process is first in a namespace of its own, with a scratch folder in memory at `/tmp`. */
  readonly hasNamespaces: boolean;
  /** What goes before the command. */
  prefix(access: Access): string[];
}

const LINUX_SYSTEM = /^(usr|s?bin|lib(32|64)?)$/;
const LINUX_CONFIG =
  /^(ld\.so\..*|alternatives|passwd|group|hosts|nsswitch\.conf|localtime|os-release|fonts|matplotlibrc|mime\.types|R|java.*|python3.*)$/;
const NETWORK_CONFIG = [
  '/etc/resolv.conf',
  '/etc/ssl/certs',
  '/etc/ca-certificates',
  '/etc/pki/ca-trust',
  '/etc/pki/tls/certs',
];
const MAC_SYSTEM = [
  '/usr',
  '/bin',
  '/sbin',
  '/System/Library',
  '/System/Volumes/Preboot',
  '/Library/Frameworks',
  '/Library/Developer',
  '/Applications/Xcode.app',
  '/opt/homebrew/Cellar',
  '/opt/homebrew/opt',
  '/opt/homebrew/lib',
  '/private/var/db/dyld',
  '/private/var/db/timezone',
  '/private/var/select',
  '/dev',
];
const WAY_OUT = 'To run model-written code with no sandbox, pass --no-sandbox.';

/** The system's sandbox, once it has been seen to work. */
export async function findConfinement({ noSandbox }: Grants): Promise<Confinement> {
  if (process.platform === 'win32')
    throw new InputError(
      'On Windows, run Python and command evaluators in WSL. JavaScript evaluators work as they are.',
    );
  if (noSandbox) return { hasNamespaces: false, prefix: () => [] };
  const confinement = process.platform === 'darwin' ? seatbelt : await bubblewrap();
  const [program = '', ...args] = confinement.prefix({
    readable: [],
    hidden: [],
    scratch: '/tmp',
    scratchMegabytes: 1,
  });
  await promisify(execFile)(program, [...args, '/bin/sh', '-c', ':']).catch((error) => {
    const hint = confinement.hasNamespaces
      ? 'It needs user namespaces, which a container or AppArmor may forbid; see docs/sandbox.md. '
      : '';
    throw new InputError(`The sandbox does not work here: ${String(error.stderr).trim()}\n${hint}${WAY_OUT}`);
  });
  return confinement;
}

function matching(folder: string, pattern: RegExp): string[] {
  return readdirSync(`${folder}/`)
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name}`);
}

async function bubblewrap(): Promise<Confinement> {
  const program = findOnPath('bwrap');
  if (!program)
    throw new InputError(
      `The sandbox needs bubblewrap. Install it with \`sudo apt install bubblewrap\` (or dnf, or pacman -S).\n${WAY_OUT}`,
    );
  // Ubuntu 22.04's version lacks two of the options.
  const { stdout: help } = await promisify(execFile)(program, ['--help']);
  const system = [
    ...matching('', LINUX_SYSTEM),
    ...matching('/etc', LINUX_CONFIG),
    '/nix/store',
    '/sys/devices/system/cpu',
  ];
  return {
    hasNamespaces: true,
    prefix({ readable, hidden, scratchMegabytes, network, gpu, buildCache }) {
      const size = help.includes('--size') ? ['--size', String(Math.ceil(scratchMegabytes * MEGABYTE))] : [];
      const devices = gpu ? matching('/dev', /^(nvidia.*|dri|kfd|dxg)$/) : [];
      const granted = [...(network ? NETWORK_CONFIG : []), ...(gpu ? ['/sys', '/opt/rocm', '/etc/OpenCL'] : [])];
      return [
        [program, '--unshare-all', '--as-pid-1', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
        help.includes('--disable-userns') ? ['--unshare-user', '--disable-userns'] : [],
        network ? ['--share-net'] : [],
        ['--proc', '/proc', '--dev', '/dev', ...size, '--tmpfs', '/tmp', ...size, '--tmpfs', '/dev/shm'],
        devices.flatMap((path) => ['--dev-bind', path, path]),
        mounts([...system, ...granted, ...readable], hidden),
        buildCache ? ['--bind', buildCache, buildCache] : [],
        ['--remount-ro', '/dev', '--remount-ro', '/', '--chdir', '/tmp', '--'],
      ].flat();
    },
  };
}

/** Mounts from the outside in, leaving out each that the one around it makes needless. */
function mounts(readable: readonly string[], hidden: readonly string[]): string[] {
  const shown = new Set(readable);
  const made: string[] = [];
  for (const path of [...new Set([...readable, ...hidden])].sort((a, b) => a.length - b.length)) {
    const around = made.findLast((folder) => path.startsWith(`${folder}/`)) ?? '';
    if (shown.has(path) !== shown.has(around) && existsSync(path)) made.push(path);
  }
  const covers = made.filter((path) => !shown.has(path) && !isFile(path));
  return [
    ...made.flatMap((path) =>
      covers.includes(path) ? ['--tmpfs', path] : ['--ro-bind', shown.has(path) ? path : '/dev/null', path],
    ),
    ...covers.flatMap((path) => ['--remount-ro', path]),
  ];
}

/** macOS's sandbox. Untested. Later rules win, and paths go in as parameters, so that they stay text. */
const seatbelt: Confinement = {
  hasNamespaces: false,
  prefix({ readable, hidden, scratch, network, gpu, buildCache }) {
    const rules = [
      ...[...MAC_SYSTEM, ...(network ? ['/private/etc/ssl', '/private/etc/hosts'] : []), ...readable].map((path) => ({
        path,
        rule: 'allow file-read*',
      })),
      ...hidden.filter((path) => !readable.includes(path)).map((path) => ({ path, rule: 'deny file-read-data' })),
      ...[scratch, ...(buildCache ? [buildCache] : [])].map((path) => ({ path, rule: 'allow file-read* file-write*' })),
    ].sort((a, b) => a.path.length - b.path.length);
    const profile = [
      '(version 1) (deny default) (allow process-fork process-exec sysctl-read file-read-metadata ipc-posix-sem ipc-posix-shm)',
      '(allow signal process-info* (target same-sandbox)) (allow file-read* (literal "/"))',
      '(allow file-write-data (literal "/dev/null"))',
      ...rules.map(({ rule }, index) => `(${rule} (subpath (param "P${index}")))`),
      network ? '(allow network* system-socket mach-lookup)' : '',
      gpu ? '(allow iokit-open iokit-get-properties mach-lookup)' : '',
    ];
    return [
      '/usr/bin/sandbox-exec',
      ...rules.flatMap(({ path }, index) => ['-D', `P${index}=${path}`]),
      '-p',
      profile.join('\n'),
    ];
  },
};
