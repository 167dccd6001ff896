import { once, setMaxListeners } from 'node:events';
import { Worker } from 'bullmq';
import { Stopped } from '../../../common/errors.ts';
import type { Hooks } from '../../hooks.ts';
import { type Letter, Link } from '../link.ts';
import {
  BEAT_MS,
  EVALUATIONS,
  jobSchema,
  KEY_PREFIX,
  queueName,
  RUNS,
  toWorker,
  VERSION,
  WORKERS,
} from '../messages.ts';
import { callServices } from './calls.ts';
import { evaluationService, type Service } from './evaluations.ts';
import { Hand } from './hand.ts';
import type { WorkerSettings } from './options.ts';
import { Shelf } from './shelf.ts';

/** A scheduler may start the workers before the queue. */
const PATIENCE_SECONDS = 20;

export type WorkerHooks = Pick<Hooks, 'signal' | 'grants' | 'onNotice'>;

/** Does the work of the queue's runs until it is interrupted or idle. Returns how many jobs it did. */
export async function serve(settings: WorkerSettings, hooks: WorkerHooks): Promise<number> {
  const { concurrency, timeout, memory, maxIdle = Infinity } = settings;
  const idle = new AbortController();
  const signal = AbortSignal.any([idle.signal, ...(hooks.signal ? [hooks.signal] : [])]);
  setMaxListeners(0, signal);
  const onNotice: NonNullable<Hooks['onNotice']> = (notice) => hooks.onNotice?.(notice);
  const tell = (text: string): void => onNotice({ type: 'message', text });
  const shelf = new Shelf();
  const services = new Map<string, Service>([
    [EVALUATIONS, evaluationService(settings, hooks.grants, shelf)],
    ...(await callServices(settings, shelf, { signal, onNotice })),
  ]);
  const routes = [...services.keys()];
  const link = await Link.open(settings.queue, { patience: PATIENCE_SECONDS, signal, tell });
  const hand = new Hand(link, signal, tell);
  const beat = (): Promise<number> =>
    link.send(RUNS, { type: 'beat', routes, places: concurrency, limits: { timeout, memory }, held: hand.ids });

  function receive({ version, body }: Letter): void {
    const message = version === VERSION ? toWorker.parse(body) : undefined;
    if (!message) tell(`A run has ramify ${version}, and gets no work done by this ${VERSION}.`);
    if (message?.type === 'cancel') hand.cancel(message.id);
    else beat();
  }

  let hasToldOfRefusal = false;
  /** The link tells of an outage, and a lock that lapses in one does not matter. */
  function tellOfRefusal(error: Error): void {
    if (hasToldOfRefusal || error.name !== 'ReplyError') return;
    hasToldOfRefusal = true;
    tell(`The queue refuses to hand out jobs: ${link.explain(error)}`);
  }

  let timer: NodeJS.Timeout | undefined;
  let isBeating = false;
  const consumers: Worker[] = [];
  try {
    await link.listen(WORKERS, receive);
    beat();
    timer = setInterval(async () => {
      if (hand.idleSeconds >= maxIdle) idle.abort(new Stopped(`There was no work for ${maxIdle} s.`));
      if (isBeating) return;
      isBeating = true;
      await Promise.all([beat(), hand.dropOrphans()]).catch(() => {});
      isBeating = false;
    }, BEAT_MS);
    for (const [route, service] of services) {
      const consumer = new Worker(queueName(route), ({ data }) => hand.take(jobSchema.parse(data), service), {
        connection: link.redis,
        prefix: KEY_PREFIX,
        concurrency,
        // The run sends a lost job again, so BullMQ's check for stalled jobs only has to clear away the old one.
        maxStalledCount: 0,
        runRetryDelay: 1000,
        skipVersionCheck: true,
      });
      consumers.push(consumer.on('error', tellOfRefusal));
    }
    tell(`Worker ${link.id} is on the queue at ${link.label}, for ${routes.join(', ')}; ${concurrency} at a time.`);
    if (!signal.aborted) await once(signal, 'abort');
    if (idle.signal.aborted) tell(idle.signal.reason.message);
  } finally {
    clearInterval(timer);
    const closed = Promise.all(consumers.map((consumer) => consumer.close()));
    await link.close(closed);
    await shelf.close();
  }
  return hand.done;
}
