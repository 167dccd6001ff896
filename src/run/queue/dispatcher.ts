import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { type Letter, Link, type LinkOptions } from './link.ts';
import {
  EVALUATIONS,
  type JobData,
  KEY_PREFIX,
  type Outcome,
  queueName,
  RUNS,
  type ToRun,
  toRun,
  VERSION,
  type Verdict,
  WORKERS,
} from './messages.ts';
import { Roster } from './roster.ts';
import { Shipment } from './shipment.ts';

const CHECK_MS = 1000;
/** Longer than a worker's beat, and than it takes to reconnect after a restart of Redis. */
const MISSING_CHECKS = 4;
const REMINDER_CHECKS = 300;
/** Longer than BullMQ's workers wait before they look at a queue again. */
const IGNORED_CHECKS = 10;
/** A job is given up once this many workers have died on it. */
export const MOST_DEATHS = 3;

export interface Order {
  readonly route: string;
  readonly work: unknown;
  /** Whether it may be begun again when it is lost. A model call may not: each try must pass the budget. */
  readonly isRepeatable: boolean;
  /** The workers that began it and never reported. An order that is given again brings those of its earlier tries. */
  readonly takers: Set<string>;
  /** Workers that get it only if there is no other. */
  readonly shunned?: readonly string[];
}

/** `fatal`: it has taken too many workers with it. */
export type Ending = (Outcome | { readonly type: 'fatal' }) & { readonly worker: string };

interface Job extends Order {
  readonly id: string;
  readonly unable: Set<string>;
  round: number;
  claim?: { readonly worker: string; readonly token: string };
  /** Checks in a row at which it was neither in the queue nor with a worker. */
  missing: number;
  /** Checks in a row at which it waited while all of its route's workers were idle. */
  ignored: number;
  end(ending: Ending): void;
}

/**
 * A run's end of the queue. Redis is trusted to keep nothing: a worker begins a job only once the run has granted its
 * claim, and a job that is neither waiting nor with a living worker is sent again. That one rule covers a killed
 * worker, a restart of Redis with or without its data, an evicted key and a lost message.
 */
export class Dispatcher {
  readonly roster = new Roster();
  readonly shipment = new Shipment();
  readonly #link: Link;
  readonly #tell: (text: string) => void;
  readonly #told = new Set<string>();
  readonly #queues = new Map<string, Queue>();
  readonly #jobs = new Map<string, Job>();
  /** For how many checks each route has had jobs and no worker. */
  readonly #unserved = new Map<string, number>();
  #count = 0;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  private constructor(link: Link, tell: (text: string) => void) {
    this.#link = link;
    this.#tell = tell;
  }

  static async open(url: string, options: Omit<LinkOptions, 'patience'>): Promise<Dispatcher> {
    const link = await Link.open(url, { ...options, patience: 0 });
    const dispatcher = new Dispatcher(link, options.tell);
    try {
      await link.listen(RUNS, (letter) => dispatcher.#receive(letter));
    } catch (error) {
      await link.close();
      throw error;
    }
    const called = await link.send(WORKERS, { type: 'roll-call' });
    for (let waits = 0; waits < 100 && dispatcher.roster.ids.length < called; waits++) await sleep(10);
    const count = dispatcher.roster.ids.length;
    if (count > 0) options.tell(`${count} ${count === 1 ? 'worker is' : 'workers are'} on the queue at ${link.label}.`);
    dispatcher.#keepChecking();
    return dispatcher;
  }

  get evaluationPlaces(): number {
    return this.roster.places(EVALUATIONS);
  }

  /** Waits for as long as it takes a worker to come. An abort withdraws the job and throws the signal's reason. */
  dispatch(order: Order, signal: AbortSignal): Promise<Ending> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const id = `${this.#link.id}-${this.#count++}`;
      const withdraw = (): void => {
        this.#jobs.delete(id);
        signal.removeEventListener('abort', abort);
        for (const worker of order.takers) this.#link.send(worker, { type: 'cancel', id });
      };
      const abort = (): void => {
        withdraw();
        if (!job.claim)
          this.#queue(job.route)
            .remove(ticketOf(job))
            .catch(() => {});
        reject(signal.reason);
      };
      const end = (ending: Ending): void => {
        withdraw();
        resolve(ending);
      };
      const job: Job = { ...order, id, unable: new Set(order.shunned), round: 0, missing: 0, ignored: 0, end };
      this.#jobs.set(id, job);
      signal.addEventListener('abort', abort);
      this.#send(job, false);
    });
  }

  tellOnce(text: string): void {
    if (this.#told.size < this.#told.add(text).size) this.#tell(text);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    const queues = [...this.#queues.values()];
    // The ping is answered after the withdrawals that went before it.
    const flushed = Promise.all(queues.map((queue) => queue.waitUntilReady())).then(() => this.#link.redis.ping());
    await this.#link.close(flushed.then(() => Promise.all(queues.map((queue) => queue.close()))));
    await this.shipment.close();
  }

  #queue(route: string): Queue {
    if (!this.#queues.has(route)) {
      const queue = new Queue(queueName(route), {
        connection: this.#link.redis,
        prefix: KEY_PREFIX,
        streams: { events: { maxLen: 1 } },
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
        // BullMQ would print a warning about eviction, which does no harm here.
        skipVersionCheck: true,
      });
      this.#queues.set(
        route,
        queue.on('error', () => {}),
      );
    }
    return this.#queues.get(route)!;
  }

  #send(job: Job, isUrgent: boolean): void {
    Object.assign(job, { round: job.round + 1, missing: 0, ignored: 0, claim: undefined });
    // Its last chance is taken alone, so that it is never given up for a death that a neighbour caused.
    const isAlone = this.#deaths(job) === MOST_DEATHS - 1;
    const data: JobData = { run: this.#link.id, id: job.id, round: job.round, isAlone, work: job.work };
    this.#queue(job.route)
      .add('job', data, { jobId: ticketOf(job), lifo: isUrgent })
      .catch((error) => this.#complain(error));
  }

  #receive({ from, version, body }: Letter): unknown {
    if (version !== VERSION)
      return this.tellOnce(`Workers with ramify ${version} get no work from this run, which has ramify ${VERSION}.`);
    const message = toRun.parse(body);
    switch (message.type) {
      case 'beat':
        return this.roster.heard(from, message);
      case 'claim':
        return this.#judge(from, message);
      case 'report':
        return this.#take(from, message);
      case 'task':
        return this.shipment.task(message.hash);
      case 'chunk':
        return this.shipment.chunk(message.hash, message.offset);
    }
  }

  #judge(worker: string, { id, round, token }: ToRun & { type: 'claim' }): Verdict {
    const job = this.#jobs.get(id);
    if (job?.round !== round || (job.claim && job.claim.token !== token)) return 'drop';
    if (job.unable.has(worker) && this.#hasOtherWorker(job)) {
      this.#send(job, false);
      return 'pass';
    }
    job.claim = { worker, token };
    job.missing = 0;
    job.takers.add(worker);
    return 'go';
  }

  #take(worker: string, { id, round, outcome }: ToRun & { type: 'report' }): void {
    const job = this.#jobs.get(id);
    if (!job?.takers.delete(worker)) return;
    // A worker that was thought dead may yet be the first with a result.
    if (outcome.type !== 'done' && round !== job.round) return;
    if (outcome.type === 'unable') job.unable.add(worker);
    if (outcome.type === 'unable' && this.#hasOtherWorker(job)) {
      this.tellOnce(`Worker ${worker} leaves a job to the others: ${outcome.message}`);
      this.#send(job, false);
    } else if (outcome.type === 'lost' && job.isRepeatable) this.#send(job, true);
    else job.end({ ...outcome, worker });
  }

  #hasOtherWorker({ route, unable }: Job): boolean {
    return this.roster.on(route).some(([worker]) => !unable.has(worker));
  }

  #deaths({ takers }: Job): number {
    return [...takers].filter((worker) => !this.roster.has(worker)).length;
  }

  #keepChecking(): void {
    if (this.#isClosed) return;
    this.#timer = setTimeout(async () => {
      await this.#check().catch((error) => this.#complain(error));
      this.#keepChecking();
    }, CHECK_MS);
  }

  async #check(): Promise<void> {
    const workers = this.roster.ids;
    this.roster.check(workers, await this.#link.connected(workers));
    const routes = new Set([...this.#jobs.values()].map(({ route }) => route));
    const lists = await Promise.all([...routes].map((route) => this.#queue(route).getRanges(['waiting'], 0, -1)));
    const [waiting, held] = [new Set(lists.flat()), this.roster.held()];
    const idle = new Set([...routes].filter((route) => this.roster.isIdle(route)));
    for (const job of [...this.#jobs.values()]) {
      // A restart of Redis can bring back the ticket of a job that has since been claimed.
      job.missing = held.has(job.id) || (!job.claim && waiting.has(ticketOf(job))) ? 0 : job.missing + 1;
      job.ignored = !job.claim && idle.has(job.route) ? job.ignored + 1 : 0;
      if (job.ignored === IGNORED_CHECKS)
        this.tellOnce('Workers are connected and idle, but take no job. Their own output may say why.');
      if (job.missing >= MISSING_CHECKS) this.#recover(job);
    }
    for (const route of routes) this.#remind(route);
  }

  #recover(job: Job): void {
    const worker = job.claim?.worker;
    if (worker === undefined) this.#send(job, true);
    else if (this.#deaths(job) >= MOST_DEATHS) job.end({ type: 'fatal', worker });
    else if (!job.isRepeatable) job.end({ type: 'lost', message: 'It left the queue without an answer.', worker });
    else {
      this.tellOnce(`Worker ${worker} left without a result. Its work goes to another.`);
      this.#send(job, true);
    }
  }

  #remind(route: string): void {
    const checks = this.roster.places(route) > 0 ? 0 : (this.#unserved.get(route) ?? 0) + 1;
    this.#unserved.set(route, checks);
    if (checks % REMINDER_CHECKS !== 2) return;
    const [what, flags] =
      route === EVALUATIONS
        ? ['', '']
        : [` that serves ${route}`, ` --model ${route}${route.startsWith('local:') ? '' : ' --base-url URL'}`];
    this.#tell(`No worker${what} is connected. Waiting for one: ramify worker --queue ${this.#link.label}${flags}`);
  }

  #complain(error: unknown): void {
    if (!this.#isClosed)
      this.tellOnce(`The queue refuses work, which will be offered again: ${this.#link.explain(error)}`);
  }
}

const ticketOf = ({ id, round }: Job): string => `${id}-${round}`;
