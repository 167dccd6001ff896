const IDLE_MS = 300_000;

interface Closable {
  close(): Promise<void>;
}

interface Entry {
  readonly thing: Promise<Closable>;
  users: number;
  timer?: NodeJS.Timeout;
}

/** Keeps evaluators and models open between jobs, until they have not been used for a while. */
export class Shelf {
  readonly #entries = new Map<string, Entry>();

  async use<Thing extends Closable, Result>(
    key: unknown,
    open: () => Promise<Thing>,
    work: (thing: Thing) => Promise<Result>,
  ): Promise<Result> {
    const name = JSON.stringify(key);
    const entry = this.#entries.get(name) ?? { thing: open(), users: 0 };
    this.#entries.set(name, entry);
    clearTimeout(entry.timer);
    entry.users++;
    const thing = await entry.thing.catch((error) => {
      this.#entries.delete(name);
      throw error;
    });
    try {
      return await work(thing as Thing);
    } finally {
      if (--entry.users === 0) entry.timer = setTimeout(() => this.#discard(name), IDLE_MS).unref();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#entries.keys()].map((name) => this.#discard(name)));
  }

  async #discard(name: string): Promise<void> {
    const entry = this.#entries.get(name);
    this.#entries.delete(name);
    await entry?.thing.then((thing) => thing.close()).catch(() => {});
  }
}
