import type { Run } from '../lineage/run.ts';
import { type Stored, StoreReader } from '../store/reader.ts';
import { Store } from '../store/store.ts';
import { History } from './history.ts';
import type { JobPlan, PlannedRun } from './job.ts';

export type StoredRun = Run & PlannedRun;

/** An open store, with its runs and their journals as they stood when it was opened. */
export class Archive {
  readonly store: Store;
  readonly reader: StoreReader;
  readonly #histories: History[] = [];

  constructor(store: Store) {
    this.store = store;
    this.reader = new StoreReader(store).catchUp((event) => {
      if (event.type === 'header') this.#histories[event.run] = new History();
      this.#histories[event.run]?.add(event);
    });
    this.reader.keepUp();
  }

  static open(folder: string, mode: 'read' | 'write'): Archive {
    return new Archive(new Store(folder, mode));
  }

  /** Stores new runs. None may be under way. */
  add(runs: readonly PlannedRun[]): void {
    for (const run of runs) {
      const id = this.#histories.push(new History()) - 1;
      this.store.append(id, 'header', 0, { ...run, id });
    }
    this.store.commit();
    this.reader.catchUp();
  }

  /** Stores a run's greater length. A search ends otherwise than it goes on, so a complete one's journal is set aside. */
  extend({ id, settings, plan, status, isChain }: StoredRun): void {
    this.store.append(id, 'extension', 0, { settings, length: plan.length });
    if (status === 'complete' && !isChain) this.restart(id);
  }

  /** The run will go on from its stored candidates, and not from its journal. */
  restart(id: number): void {
    const history = this.historyOf(id);
    history.restart(history.nextRequest);
    this.store.append(id, 'restart', 0, { firstRequest: history.firstRequest });
  }

  historyOf(id: number): History {
    return this.#histories[id]!;
  }

  /** The run as it stands now. */
  run(id: number): StoredRun {
    this.store.commit();
    return this.reader.catchUp().logs[id]!.toRun() as Run & { plan: JobPlan };
  }

  runs(): StoredRun[] {
    return this.reader.logs.map((_, id) => this.run(id));
  }

  contents(): Stored {
    this.store.commit();
    return this.reader.catchUp().contents();
  }
}
