import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, copyFileSync, mkdirSync, mkdtempSync, statSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { isFile, MEGABYTE } from '../../common/files.ts';
import { realPath } from './paths.ts';
import { holdsKey } from './secrets.ts';
import type { TaskFiles } from './spec.ts';

/** How much of a task is copied into each scratch folder. The rest is linked there, to be read only. */
const WRITABLE_BYTES = 16 * MEGABYTE;

/** A private copy of a task's files, so that nothing that is later written in its folder reaches a candidate. */
export interface Snapshot {
  /** Temporary, and hidden from candidates but for `shared`. */
  readonly root: string;
  readonly shared: string;
  /** What a scratch folder starts with. */
  readonly task: string;
  remove(): Promise<void>;
}

export function takeSnapshot({ folder, files, dependencies }: TaskFiles): Snapshot {
  const root = realPath(mkdtempSync(join(tmpdir(), 'ramify-')));
  // Its input ends when ramify does, however that happens.
  const janitor = spawn('/bin/sh', ['-c', 'read _; command -p chmod -R u+rwX "$0"; command -p rm -rf "$0"', root], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const removed = once(janitor, 'close');
  janitor.unref();
  const shared = join(root, 'shared');
  const task = join(shared, 'task');
  mkdirSync(task, { recursive: true });
  const verified = new Set(dependencies);
  const sized = Object.keys(files)
    .filter((path) => verified.has(path) || (isFile(join(folder, path)) && !holdsKey(join(folder, path))))
    .map((path) => ({ path, size: statSync(join(folder, path)).size }))
    .sort((a, b) => a.size - b.size);
  let bytes = 0;
  for (const [index, { path, size }] of sized.entries()) {
    bytes += size;
    const place = join(task, path);
    const copy = bytes > WRITABLE_BYTES ? join(shared, `data-${index}`) : place;
    mkdirSync(dirname(place), { recursive: true });
    copyFileSync(join(folder, path), copy, constants.COPYFILE_FICLONE);
    if (copy !== place) symlinkSync(copy, place);
  }
  return {
    root,
    shared,
    task,
    async remove() {
      janitor.ref();
      janitor.stdin.end();
      await removed;
    },
  };
}
