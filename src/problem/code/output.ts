import { MEGABYTE } from '../../common/files.ts';

/** How much of a stream's end is kept: enough for a score with its artifacts. */
const KEPT = MEGABYTE;

/** The runner writes this to both streams after a candidate, so that no output is credited to the next. */
export const END_MARK = '\0end\0';
/** The runner writes this to standard error between the stages of a cascade. */
export const STAGE_MARK = '\0stage\0';

/** The end of an output stream. */
export class Tail {
  #text = '';

  add(chunk: string): void {
    this.#text += chunk;
    if (this.#text.length > 2 * KEPT) this.#text = this.#text.slice(-KEPT);
  }

  get isComplete(): boolean {
    return this.#text.endsWith(END_MARK);
  }

  /** Returns the text, and starts again. */
  take(): string {
    const text = this.#text.replaceAll(END_MARK, '').replaceAll(STAGE_MARK, '');
    this.#text = '';
    return text;
  }
}
