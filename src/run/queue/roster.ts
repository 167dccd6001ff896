import type { Beat } from './messages.ts';

/** A worker that is connected but says nothing for this many checks is frozen, or its machine is gone. */
const SILENT_CHECKS = 9;

/** The workers that a run knows to be there. Time is counted in checks, so a pause of the run itself ages nobody. */
export class Roster {
  readonly #workers = new Map<string, Beat & { silence: number }>();

  get ids(): string[] {
    return [...this.#workers.keys()];
  }

  has(worker: string): boolean {
    return this.#workers.has(worker);
  }

  heard(worker: string, beat: Beat): void {
    this.#workers.set(worker, { ...beat, silence: 0 });
  }

  /** Drops those of `checked` that are not `connected`, or have been silent for too long. */
  check(checked: readonly string[], connected: ReadonlySet<string>): void {
    for (const id of checked)
      if (!connected.has(id) || ++this.#workers.get(id)!.silence > SILENT_CHECKS) this.#workers.delete(id);
  }

  on(route: string): [string, Beat][] {
    return [...this.#workers].filter(([, { routes }]) => routes.includes(route));
  }

  places(route: string): number {
    return this.on(route).reduce((sum, [, { places }]) => sum + places, 0);
  }

  /** Whether the route has workers, and none of them has a job. */
  isIdle(route: string): boolean {
    const workers = this.on(route);
    return workers.length > 0 && workers.every(([, { held }]) => held.length === 0);
  }

  held(): Set<string> {
    return new Set([...this.#workers.values()].flatMap(({ held }) => held));
  }
}
