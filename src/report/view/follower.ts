import { statSync } from 'node:fs';
import { join } from 'node:path';
import { folderOfRun, STORE_FILE } from '../../store/folder.ts';
import { Store } from '../../store/store.ts';
import { FollowedRun } from './followed-run.ts';

/** Follows a folder's store, reading each event once. */
export class Follower {
  readonly folder: string;
  store: Store;
  /** By the id of the run. */
  runs: FollowedRun[] = [];
  #seq = 0;
  #file: bigint;

  constructor(path: string) {
    this.folder = folderOfRun(path);
    this.#file = fileIn(this.folder);
    this.store = new Store(this.folder, 'read');
  }

  catchUp(): void {
    const file = fileIn(this.folder);
    // People delete a run and start another in its place.
    if (file !== this.#file) {
      const store = new Store(this.folder, 'read');
      this.store.close();
      [this.store, this.#file, this.#seq, this.runs] = [store, file, 0, []];
    }
    for (const event of this.store.events(this.#seq)) {
      this.#seq = event.seq;
      if (event.type === 'header') this.runs[event.run] = new FollowedRun(event.body);
      this.runs[event.run]?.add(event);
    }
  }
}

function fileIn(folder: string): bigint {
  return statSync(join(folderOfRun(folder), STORE_FILE), { bigint: true }).ino;
}
