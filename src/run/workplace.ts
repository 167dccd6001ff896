import type { Hooks } from './hooks.ts';
import type { Workplace } from './job.ts';
import type { Dispatcher } from './queue/dispatcher.ts';

export class SharedWorkplace implements Workplace {
  readonly hooks: Hooks;
  readonly isReplay: boolean;
  storeFolder = '';
  dispatcher?: Dispatcher;
  readonly #things = new Map<string, unknown>();

  constructor(hooks: Hooks, isReplay = false) {
    this.hooks = hooks;
    this.isReplay = isReplay;
  }

  folder(): string {
    return this.storeFolder;
  }

  shared<T>(key: string, make: () => T): T {
    if (!this.#things.has(key)) this.#things.set(key, make());
    return this.#things.get(key) as T;
  }

  async close(): Promise<void> {
    for (const made of await Promise.allSettled(this.#things.values())) {
      if (made.status === 'fulfilled') await (made.value as { close?(): unknown } | undefined)?.close?.();
    }
    await this.dispatcher?.close();
  }
}
