import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { z } from 'zod';
import { InputError, messageOf, RamifyError, Stopped } from '../../common/errors.ts';
import { type Address, parseAddress } from './address.ts';
import { name, type ToRun, type ToWorker, VERSION } from './messages.ts';

const RECONNECT_MS = 500;
const ASK_AGAIN_MS = 2000;
const LONGEST_WAIT_MS = 30_000;
/** A connection that answers nothing for this long is made anew, as its other end may be gone without a word. */
const SILENCE_MS = 10_000;
const CLOSING_MS = 1000;
const UNREACHABLE = /ECONNREFUSED|ENOTFOUND|EAI_|UNREACH/;

/** Every version must keep this form, so that each can name a stranger's version. */
const envelope = z.object({
  from: name,
  version: z.string().max(100),
  body: z.unknown().optional(),
  question: z.int().optional(),
  answers: z.int().optional(),
});

export type Letter = z.output<typeof envelope>;

/** Nobody listens under the name that was asked. */
export class Gone extends RamifyError {}

export interface LinkOptions {
  /** Seconds for which a queue that is not up yet is waited for. */
  readonly patience: number;
  readonly signal: AbortSignal;
  tell(text: string): void;
}

/** A process's connection to the queue, over which it also exchanges messages. These leave nothing in Redis. */
export class Link {
  readonly id = `${hostname().replace(/[^\w.-]/g, '')}-${process.pid}-${randomBytes(3).toString('hex')}`;
  readonly label: string;
  readonly redis: Redis;
  readonly #subscriber: Redis;
  readonly #address: Address;
  readonly #questions = new Map<number, (answer: unknown) => void>();
  #asked = 0;
  #isClosed = false;

  private constructor(address: Address) {
    this.#address = address;
    this.label = address.label;
    this.redis = new Redis({
      ...address.options,
      lazyConnect: true,
      // BullMQ needs commands to wait out an outage.
      maxRetriesPerRequest: null,
      retryStrategy: () => RECONNECT_MS,
      socketTimeout: SILENCE_MS,
      disconnectTimeout: 0,
    });
    this.#subscriber = this.redis.duplicate();
    for (const client of [this.redis, this.#subscriber]) client.on('error', () => {});
  }

  static async open(url: string, options: LinkOptions): Promise<Link> {
    const link = new Link(parseAddress(url));
    try {
      await link.#connect(options);
    } catch (error) {
      await link.close();
      if (options.signal.aborted) throw new Stopped('Interrupted.');
      throw new InputError(`Cannot use the queue at ${link.label}: ${link.explain(error)}`);
    }
    link.#tellOfOutages(options.tell);
    return link;
  }

  /** Hears what is sent to this process or to `group`. What `handle` returns is the answer to a question. */
  async listen(group: string, handle: (letter: Letter) => unknown): Promise<void> {
    const beingAnswered = new Set<string>();
    const receive = async (text: string): Promise<void> => {
      const letter = envelope.parse(JSON.parse(text));
      if (letter.answers !== undefined) return this.#questions.get(letter.answers)?.(letter.body);
      if (letter.question === undefined) return void (await handle(letter));
      // On a thin line a question is asked again while its answer is still on the way out.
      const key = `${letter.from} ${letter.question}`;
      if (beingAnswered.has(key)) return;
      beingAnswered.add(key);
      try {
        await this.#post(letter.from, { body: await handle(letter), answers: letter.question });
      } finally {
        beingAnswered.delete(key);
      }
    };
    // What cannot be read or answered is as good as lost, which every sender must survive.
    this.#subscriber.on('message', (_, text) => receive(text).catch(() => {}));
    await this.#subscriber.subscribe(this.#channel(this.id), this.#channel(group)).catch((error) => {
      throw new InputError(`Cannot use the queue at ${this.label}: ${this.explain(error)}`);
    });
  }

  /** Returns how many heard it. */
  send(to: string, body: ToRun | ToWorker): Promise<number> {
    return this.#post(to, { body });
  }

  /** Asks until an answer comes, so the other side may see the question twice. Throws Gone if it stays away. */
  ask(to: string, body: ToRun, signal: AbortSignal, absences = 5): Promise<unknown> {
    signal.throwIfAborted();
    const question = this.#asked++;
    let timer: NodeJS.Timeout | undefined;
    let abort: () => void;
    return new Promise((resolve, reject) => {
      const post = async (left: number, wait: number): Promise<void> => {
        const isHeard = (await this.#post(to, { body, question })) > 0;
        // An answer may only be slow, as a file is on a thin line, where more copies of it would make things worse.
        const next = isHeard
          ? () => post(absences, Math.min(2 * wait, LONGEST_WAIT_MS))
          : () => post(left - 1, ASK_AGAIN_MS);
        if (!isHeard && left === 0) reject(new Gone(`${to} has left the queue.`));
        else if (this.#questions.has(question)) timer = setTimeout(next, wait);
      };
      abort = () => reject(signal.reason);
      signal.addEventListener('abort', abort);
      this.#questions.set(question, resolve);
      post(absences, ASK_AGAIN_MS);
    }).finally(() => {
      clearTimeout(timer);
      this.#questions.delete(question);
      signal.removeEventListener('abort', abort);
    });
  }

  /** Those of the processes that are connected. It waits for as long as this one is not. */
  async connected(ids: readonly string[]): Promise<Set<string>> {
    await this.#subscriber.ping();
    const counts = await this.redis.pubsub('NUMSUB', ...ids.map((id) => this.#channel(id)));
    return new Set(ids.filter((_, index) => Number(counts[2 * index + 1]) > 0));
  }

  /** The words of an error from Redis, with advice and without the password. */
  explain(error: unknown): string {
    const { password, tls } = this.#address.options;
    const words = messageOf(error) || String((error as NodeJS.ErrnoException).code);
    if (/WRONGPASS|invalid password/.test(words)) return 'It refused the user name or the password.';
    if (/NOAUTH/.test(words)) return 'It wants a password. Give it in the URL, or in RAMIFY_QUEUE_PASSWORD.';
    const advice = /self.signed|verify|issuer/.test(words)
      ? " Name the authority's certificate with ?ca=FILE."
      : /ECONNRESET|EPIPE|TIMEDOUT|timeout|Protocol|SSL|TLS/.test(words)
        ? ` Check that it is Redis or Valkey, and ${tls ? 'has TLS; if it asks for a certificate, give ?cert=FILE&key=FILE' : 'write rediss:// if it has TLS'}.`
        : UNREACHABLE.test(words)
          ? ' Check the address, and that the server is running.'
          : '';
    return `${(password ? words.replaceAll(password, '[password]') : words).split('\n')[0]!.replace(/\.?$/, '.')}${advice}`;
  }

  /** `farewell` is given a moment, but an unreachable queue must not keep a process from ending. */
  async close(farewell?: Promise<unknown>): Promise<void> {
    const waited = new AbortController();
    await Promise.race([farewell, sleep(CLOSING_MS, undefined, waited)]).catch(() => {});
    waited.abort();
    this.#isClosed = true;
    for (const client of [this.redis, this.#subscriber]) client.disconnect();
  }

  async #connect({ patience, signal, tell }: LinkOptions): Promise<void> {
    const deadline = performance.now() + patience * 1000;
    this.redis.connect().catch(() => {});
    for (let tries = 0; ; tries++) {
      try {
        await once(this.redis, 'ready', { signal: AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]) });
        return;
      } catch (error) {
        const { code = '', cause } = error as NodeJS.ErrnoException;
        if (!UNREACHABLE.test(code) || performance.now() > deadline) throw cause ?? error;
        if (tries === 0) tell(`The queue at ${this.label} cannot be reached. Trying for ${patience} s.`);
      }
    }
  }

  #tellOfOutages(tell: LinkOptions['tell']): void {
    const down = new Set<Redis>();
    for (const client of [this.redis, this.#subscriber]) {
      client.on('reconnecting', () => {
        if (down.size === 0) tell(`The queue at ${this.label} cannot be reached. Waiting for it; nothing is lost.`);
        down.add(client);
      });
      client.on('ready', () => down.delete(client) && down.size === 0 && tell('The queue is back.'));
    }
  }

  /** Channels, unlike keys, are common to all of a server's databases. */
  #channel(id: string): string {
    return `ramify:${this.#address.options.db}:${id}`;
  }

  async #post(to: string, letter: Omit<Letter, 'from' | 'version'>): Promise<number> {
    if (this.#isClosed) return 0;
    const text = JSON.stringify({ from: this.id, version: VERSION, ...letter });
    return this.redis.publish(this.#channel(to), text).catch(() => 0);
  }
}
