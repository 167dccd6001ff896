import { setImmediate } from 'node:timers/promises';
import { Stopped } from '../common/errors.ts';
import type { Question, Search } from '../search/search.ts';
import { InFlight } from './in-flight.ts';
import { Diverged, type Journal } from './journal.ts';
import type { Response } from './response.ts';

/** How long free work may go on before it is written, and Ctrl-C and timers get their turn. */
const SLICE_MS = 100;

/** The one loop: hands a search's requests out, and tells it the answers in an order that the journal can repeat. */
export async function drive<T>(
  search: Search<T>,
  respond: (question: Question) => Response,
  journal: Journal,
  signal: AbortSignal,
): Promise<T> {
  const inFlight = new InFlight();
  let stop: Stopped | undefined;
  let sliceEnd = performance.now() + SLICE_MS;
  try {
    while (!search.ended) {
      if (performance.now() > sliceEnd) {
        journal.commit();
        await setImmediate();
        sliceEnd = performance.now() + SLICE_MS;
      }
      if (signal.aborted) throw signal.reason;

      const question = search.ask();
      if (question) {
        const response = respond(question);
        if (response instanceof Promise) inFlight.add(question.id, response);
        else search.tell(question.id, response());
        continue;
      }

      journal.commitSoon();
      const arrival = await inFlight.take(journal.nextAnswer());
      if (!arrival) throw stop ?? new Diverged('a stored answer was not asked for again');
      if ('settle' in arrival) {
        journal.derive('answer', arrival.id, null);
        search.tell(arrival.id, arrival.settle());
      }
      // A cap leaves this request open, but what is already paid for still gets scored.
      else if (arrival.error instanceof Stopped) stop ??= arrival.error;
      else throw arrival.error;
    }
    if (!journal.isCaughtUp) throw new Diverged('the run ends before its journal does');
    return search.ended.result;
  } finally {
    journal.abandon();
    // Replies on their way are paid for: wait until the journal has them.
    while (await inFlight.take());
  }
}
