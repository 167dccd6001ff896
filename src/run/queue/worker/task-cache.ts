import { randomUUID } from 'node:crypto';
import { constants, existsSync, statSync } from 'node:fs';
import { chmod, copyFile, mkdir, readdir, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import PQueue from 'p-queue';
import { RamifyError } from '../../../common/errors.ts';
import { cachePath } from '../../../model/embedded/cache.ts';
import { hashFile } from '../../../problem/code/task-files.ts';
import { CHUNK_BYTES, type Task, type ToRun } from '../messages.ts';

const KEPT_MS = 7 * 24 * 3600_000;
/** Redis drops a subscriber for which 8 MB wait for a minute. */
const FILES_AT_ONCE = 8;
/** Twice what a run lets a task have. */
const MOST_FILES = 40_000;
const MOST_BYTES = 2 ** 33;
const TOO_LARGE = `The task is larger than ${MOST_BYTES / 2 ** 30} GB.`;

export type Ask = (question: ToRun) => Promise<unknown>;

/** Files by their hash, and the task folders made of them. The workers of a machine, or of a shared disk, share it. */
export class TaskCache {
  readonly #root = cachePath('tasks');
  readonly #fetching = new Map<string, Promise<void>>();

  /** Lays the task out in a folder, with its files as their hashes say, and fetches only those that are not here yet. */
  async folderOf(hash: string, { spec, executables }: Task, ask: Ask): Promise<string> {
    const files = Object.entries(spec.files);
    if (files.length > MOST_FILES) throw new RamifyError(`The task has more than ${MOST_FILES} files.`);
    await mkdir(this.#root, { recursive: true, mode: 0o700 });
    await this.#prune();
    const folder = join(this.#root, `task-${hash}`);
    const allowance = { bytes: MOST_BYTES };
    await inParallel([...new Set(Object.values(spec.files))], (file) => this.#fetch(file, ask, allowance));
    // One file may stand under many paths, and is copied to each.
    const bytes = files.reduce((sum, [, file]) => sum + statSync(join(this.#root, file)).size, 0);
    if (bytes > MOST_BYTES) throw new RamifyError(TOO_LARGE);
    const isExecutable = new Set(executables);
    await mkdir(folder, { recursive: true });
    await inParallel(files, async ([path, file]) => {
      const place = join(folder, path);
      await mkdir(dirname(place), { recursive: true });
      await this.#ensure(place, file, async (draft) => {
        await copyFile(join(this.#root, file), draft, constants.COPYFILE_FICLONE);
        await chmod(draft, isExecutable.has(path) ? 0o755 : 0o644);
      });
    });
    await touch(folder);
    return folder;
  }

  #fetch(hash: string, ask: Ask, allowance: { bytes: number }): Promise<void> {
    async function* chunks(): AsyncGenerator<Buffer> {
      for (let offset = 0, size = CHUNK_BYTES; size === CHUNK_BYTES; offset += size) {
        const chunk = Buffer.from(String(await ask({ type: 'chunk', hash, offset })), 'base64');
        size = chunk.length;
        allowance.bytes -= size;
        if (allowance.bytes < 0) throw new RamifyError(TOO_LARGE);
        yield chunk;
      }
    }
    // Two tasks that are opened at once may share a file.
    const fetched =
      this.#fetching.get(hash) ??
      this.#ensure(join(this.#root, hash), hash, (draft) => writeFile(draft, chunks())).finally(() =>
        this.#fetching.delete(hash),
      );
    this.#fetching.set(hash, fetched);
    return fetched;
  }

  /** A file is put in its place only when it is whole and right, so neither a kill nor another worker can spoil it. */
  async #ensure(place: string, hash: string, write: (draft: string) => Promise<void>): Promise<void> {
    if (existsSync(place) && (await hashFile(place)) === hash) return touch(place);
    const draft = join(this.#root, `draft-${randomUUID()}`);
    try {
      await write(draft);
      if ((await hashFile(draft)) !== hash) throw new RamifyError('A file of the task does not match its hash.');
      await rename(draft, place);
    } finally {
      await rm(draft, { force: true });
    }
  }

  async #prune(): Promise<void> {
    await inParallel(await readdir(this.#root), async (name) => {
      const path = join(this.#root, name);
      const info = await stat(path).catch(() => undefined);
      if (info && Date.now() - info.mtimeMs > KEPT_MS) await rm(path, { recursive: true, force: true });
    });
  }
}

const touch = (path: string): Promise<void> => utimes(path, new Date(), new Date());

async function inParallel<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
  const queue = new PQueue({ concurrency: FILES_AT_ONCE });
  await queue.addAll(items.map((item) => () => work(item))).finally(() => queue.clear());
}
