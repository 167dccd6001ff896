interface Waiter {
  readonly ticket: number;
  readonly admit: () => void;
}

/** The calls that wait for one endpoint. */
export class Lane {
  readonly waiting: Waiter[] = [];
  /** Milliseconds between one start and the next. */
  interval = 0;
  notBefore = 0;

  pause(milliseconds: number): void {
    this.notBefore = Math.max(this.notBefore, performance.now() + milliseconds);
  }
}

/** Hands out places in order of arrival. A lane that must wait takes no place, so it holds up no other. */
export class Scheduler {
  readonly #lanes = new Map<string, Lane>();
  readonly #concurrency: () => number;
  #taken = 0;
  #tickets = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(concurrency: () => number) {
    this.#concurrency = concurrency;
  }

  /** Where models share an endpoint, the lowest of their rates holds. */
  lane(endpoint: string, requestsPerMinute = Infinity): Lane {
    const lane = this.#lanes.get(endpoint) ?? new Lane();
    lane.interval = Math.max(lane.interval, 60_000 / requestsPerMinute);
    this.#lanes.set(endpoint, lane);
    return lane;
  }

  /** A call keeps its ticket over its tries, and with it its place in the line. */
  ticket(): number {
    return this.#tickets++;
  }

  async run<Result>(lane: Lane, ticket: number, signal: AbortSignal, task: () => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    await new Promise<void>((resolve, reject) => {
      const leave = (): void => {
        lane.waiting.splice(lane.waiting.indexOf(waiter), 1);
        this.#admit();
        reject(signal.reason);
      };
      const admit = (): void => {
        signal.removeEventListener('abort', leave);
        resolve();
      };
      const waiter = { ticket, admit };
      signal.addEventListener('abort', leave);
      lane.waiting.splice(lane.waiting.findLastIndex((other) => other.ticket < ticket) + 1, 0, waiter);
      this.#admit();
    });
    try {
      return await task();
    } finally {
      this.#taken -= 1;
      this.#admit();
    }
  }

  #admit(): void {
    clearTimeout(this.#timer);
    const firstTicket = (lane: Lane): number => lane.waiting[0]?.ticket ?? Infinity;
    while (this.#taken < this.#concurrency()) {
      const now = performance.now();
      const busy = [...this.#lanes.values()].filter((lane) => lane.waiting.length > 0);
      if (busy.length === 0) return;
      const [next] = busy.filter((lane) => lane.notBefore <= now).sort((a, b) => firstTicket(a) - firstTicket(b));
      if (!next) {
        const wait = Math.min(...busy.map((lane) => lane.notBefore - now), 60_000);
        this.#timer = setTimeout(() => this.#admit(), Math.ceil(wait));
        return;
      }
      this.#taken += 1;
      next.pause(next.interval);
      next.waiting.shift()?.admit();
    }
  }
}
