import { createReadStream, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InputError } from '../../common/errors.ts';
import { type CandidateFiles, changedFiles, type EvaluatorSpec } from '../../problem/code/evaluator.ts';
import { type Snapshot, takeSnapshot } from '../../problem/code/snapshot.ts';
import { hashFile } from '../../problem/code/task-files.ts';
import { CHUNK_BYTES, sha256 } from './messages.ts';

/** The tasks that a run's workers may ask for, and their files. Nothing else can be read through it. */
export class Shipment {
  readonly #tasks = new Map<string, string>();
  readonly #files = new Map<string, string>();
  readonly #snapshots: Snapshot[] = [];

  /** Returns the task's hash. A worker that joins hours later gets the files as they are now. */
  async add(described: EvaluatorSpec, start: CandidateFiles | undefined): Promise<string> {
    const { folder, python: _, ...spec } = described;
    const refuse = (changed: readonly string[]): void => {
      const paths = changed.map((path) => join(folder, path)).join(', ');
      if (paths) throw new InputError(`The evaluator's files have changed or gone since the run began: ${paths}.`);
    };
    refuse(await changedFiles(described));
    const snapshot = takeSnapshot(described);
    this.#snapshots.push(snapshot);
    const files = new Map<string, string>();
    const executables: string[] = [];
    for (const path of Object.keys(spec.files)) {
      const copy = join(snapshot.task, path);
      if (!existsSync(copy)) continue;
      files.set(path, await hashFile(copy));
      this.#files.set(files.get(path)!, copy);
      if (statSync(copy).mode & 0o100) executables.push(path);
    }
    refuse(spec.dependencies.filter((path) => files.get(path) !== spec.files[path]));
    const text = JSON.stringify({ spec: { ...spec, files: Object.fromEntries(files) }, executables, start });
    const hash = sha256(text);
    this.#tasks.set(hash, text);
    return hash;
  }

  task(hash: string): string | undefined {
    return this.#tasks.get(hash);
  }

  /** In base64. A chunk that is not full is the last. */
  async chunk(hash: string, start: number): Promise<string | undefined> {
    const path = this.#files.get(hash);
    const bytes = path && createReadStream(path, { start, end: start + CHUNK_BYTES - 1, highWaterMark: CHUNK_BYTES });
    return bytes && (await buffer(bytes)).toString('base64');
  }

  async close(): Promise<void> {
    await Promise.all(this.#snapshots.map((snapshot) => snapshot.remove()));
  }
}
