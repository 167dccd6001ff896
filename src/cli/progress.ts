import { stripVTControlCharacters } from 'node:util';
import { SingleBar } from 'cli-progress';
import type { ModelNotice, Progress } from '../index.ts';

const LOG_INTERVAL_MS = 10_000;

/** Text from a model, a server or a file must not steer the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');
}

/** Progress for a file or a pipe: a line every few seconds, and never the same one twice. */
class ProgressLog {
  #latest = '';
  #written = '';
  #due = 0;

  show(text: string): void {
    this.#latest = text;
    if (performance.now() >= this.#due) this.flush();
  }

  flush(): void {
    if (this.#latest === this.#written) return;
    console.error(this.#latest);
    this.#written = this.#latest;
    this.#due = performance.now() + LOG_INTERVAL_MS;
  }
}

/** One bar at a time on standard error; a line every few seconds where that is no terminal. */
export class ProgressDisplay {
  readonly #log = new ProgressLog();
  #current: { readonly label: string; readonly bar: SingleBar } | undefined;
  #hasNamedFolder = false;

  readonly onProgress = ({ folder, unit, done, total, calls, cost, skeletons, best }: Progress): void => {
    if (!this.#hasNamedFolder) this.#say(`Saving to ${folder}`);
    this.#hasNamedFolder = true;
    const facts = [
      `${done}/${total} ${unit}`,
      best !== undefined && `best ${Number(best.toPrecision(5))}`,
      `skeletons ${Math.round(skeletons)}`,
      calls > 0 && `calls ${calls}`,
      cost > 1e-9 && `$${cost.toFixed(3)}`,
    ];
    this.#show('run', done, total, facts.filter(Boolean).join(', '));
  };

  readonly onNotice = (notice: ModelNotice): void => {
    if (notice.type === 'message') this.#say(notice.text);
    else
      this.#show(
        notice.label,
        notice.done,
        notice.total,
        `${Math.floor((100 * notice.done) / notice.total)}% ${notice.label}`,
      );
  };

  stop(): void {
    this.#log.flush();
    this.#current?.bar.stop();
    this.#current = undefined;
  }

  #say(text: string): void {
    this.stop();
    console.error(printable(text));
  }

  #show(label: string, done: number, total: number, text: string): void {
    const payload = { text: printable(text) };
    if (!process.stderr.isTTY) {
      this.#log.show(payload.text);
      return;
    }
    if (this.#current?.label === label) {
      this.#current.bar.update(done, payload);
      return;
    }
    this.stop();
    const bar = new SingleBar({
      format: '{bar} {text}',
      barsize: 20,
      barCompleteChar: '█',
      barIncompleteChar: '░',
      linewrap: true,
    });
    bar.start(total, done, payload);
    this.#current = { label, bar };
  }
}
