import type { Run, Settings } from '../lineage/run.ts';
import type { StoredEvent } from './events.ts';
import { RunLog } from './run-log.ts';
import { Store } from './store.ts';

/** A folder and what its store holds. */
export interface Stored {
  readonly folder: string;
  readonly runs: readonly Run[];
  /** Calls that were sent and never answered, with the most that they may have cost. Absent where there are none. */
  readonly unanswered?: { readonly calls: number; readonly cost: number };
}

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
      this.#take(event);
      visit?.(event);
    }
    return this;
  }

  /** From now on it is handed what this process appends, until another reader of the store asks the same. */
  keepUp(): void {
    this.#store.onEvent = (event) => {
      if (event.seq === this.#seq + 1) this.#take(event);
    };
  }

  contents(): Stored {
    const runs = this.logs.map((log) => log.toRun());
    const answered = runs.flatMap(({ calls }) => calls);
    const calls = this.spent.calls - answered.length;
    const cost = answered.reduce((rest, call) => rest - (call.cost ?? 0), this.spent.cost);
    return { folder: this.#store.folder, runs, unanswered: calls > 0 ? { calls, cost: Math.max(0, cost) } : undefined };
  }

  #take(event: StoredEvent): void {
    this.#seq = event.seq;
    if (event.type === 'header') this.logs[event.run] = new RunLog(event.body);
    else if (event.type === 'limits') this.limits = event.body;
    else if (event.type === 'spend') {
      this.spent.calls += event.body.calls;
      this.spent.cost += event.body.cost;
    } else this.logs[event.run]?.add(event);
  }
}

export function readStore(folder: string): Stored {
  const store = new Store(folder, 'read');
  try {
    return new StoreReader(store).catchUp().contents();
  } finally {
    store.close();
  }
}

/** Every run in a folder's store. */
export function readRuns(folder: string): readonly Run[] {
  return readStore(folder).runs;
}
