import type { Run, Settings } from '../lineage/run.ts';
import type { StoredEvent } from './events.ts';
import { RunLog } from './run-log.ts';
import { Store } from './store.ts';

/** What a store holds. It can follow a store that is still being written. */
export class StoreReader {
  /** By the id of the run. */
  readonly logs: RunLog[] = [];
  /** The caps and concurrency last given. */
  limits: Settings = {};
  /** Counts calls that were sent and never answered, at their worst case. */
  readonly spent = { calls: 0, cost: 0 };
  readonly #store: Store;
  #seq = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Takes in what was committed since the last time. */
  catchUp(visit?: (event: StoredEvent) => void): this {
    for (const event of this.#store.events(this.#seq)) {
      this.#seq = event.seq;
      if (event.type === 'header') this.logs[event.run] = new RunLog(event.body);
      else if (event.type === 'limits') this.limits = event.body;
      else if (event.type === 'spend') {
        this.spent.calls += event.body.calls;
        this.spent.cost += event.body.cost;
      } else this.logs[event.run]?.add(event);
      visit?.(event);
    }
    return this;
  }

  runs(): Run[] {
    return this.logs.map((log) => log.toRun());
  }
}

/** Every run in a folder's store. */
export function readRuns(folder: string): Run[] {
  const store = new Store(folder, 'read');
  try {
    return new StoreReader(store).catchUp().runs();
  } finally {
    store.close();
  }
}
