import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statfsSync } from 'node:fs';

const KILOBYTE = 1024;

/** Processes come and go while they are being looked at. */
export function unlessGone<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function listWithPs(): number[][] {
  const rows = execFileSync('/bin/ps', ['-axo', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  return rows.map((row) => row.trim().split(/\s+/).map(Number));
}

function linuxChildren(pid: number): number[] {
  const threads = unlessGone(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  return threads
    .flatMap(
      (thread) => unlessGone(() => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g)) ?? [],
    )
    .map(Number);
}

/** A process and its descendants, parents first. */
export function processTree(root: number): number[] {
  const table = process.platform === 'linux' ? undefined : listWithPs();
  const tree = new Set([root]);
  for (const pid of tree) {
    const children = table?.filter(([, parent]) => parent === pid).map(([child = root]) => child) ?? linuxChildren(pid);
    for (const child of children) tree.add(child);
  }
  return [...tree];
}

function bytesIn(file: string, field: RegExp): number | undefined {
  const found = unlessGone(() => readFileSync(file, 'utf8'))?.match(field);
  return found ? Number(found[1]) * KILOBYTE : undefined;
}

export function usesMoreThan(bytes: number, tree: readonly number[]): boolean {
  const exceeds = (sizes: readonly number[]): boolean => sizes.reduce((sum, size) => sum + size, 0) > bytes;
  if (process.platform !== 'linux')
    return exceeds(listWithPs().map(([pid = 0, , resident = 0]) => (tree.includes(pid) ? resident * KILOBYTE : 0)));
  const resident = (pid: number): number => bytesIn(`/proc/${pid}/status`, /^VmRSS:\s*(\d+)/m) ?? 0;
  // Resident sizes count a shared page once for each fork. The exact figure is slow, so it only confirms.
  const share = (pid: number): number => bytesIn(`/proc/${pid}/smaps_rollup`, /^Pss:\s*(\d+)/m) ?? resident(pid);
  return exceeds(tree.map(resident)) && exceeds(tree.map(share));
}

/** The size of the files that a process in the sandbox has in its folders in memory. */
export function scratchBytes(pid: number): number {
  return ['tmp', 'dev/shm'].reduce((sum, folder) => {
    const usage = unlessGone(() => statfsSync(`/proc/${pid}/root/${folder}`));
    return sum + (usage ? (usage.blocks - usage.bfree) * usage.bsize : 0);
  }, 0);
}
