import type { Command } from 'commander';
import type { Estimate, Hooks, Result } from '../index.ts';

type Library = typeof import('../index.ts');

export const EXIT = { failed: 1, badInput: 2, interrupted: 130 } as const;

/**
 * Runs a command with the library, which is loaded only now so that `--help` starts at once.
 * A result is printed, and sets the exit code.
 */
export async function perform(
  command: Command,
  work: (ramify: Library, hooks: Hooks) => Promise<Result | Estimate | undefined>,
): Promise<void> {
  const signal = interruption();
  const [ramify, { ProgressDisplay, printable }] = await Promise.all([import('../index.ts'), import('./progress.ts')]);
  const display = new ProgressDisplay();
  signal.addEventListener('abort', () =>
    display.onNotice({ type: 'message', text: 'Stopping. Press Ctrl-C again to quit at once.' }),
  );
  try {
    const { onProgress, onNotice } = display;
    const { json, queue } = command.opts();
    const result = await work(ramify, { signal, queue, onProgress, onNotice }).finally(() => display.stop());
    if (result) {
      (json ? console.error : console.log)(
        printable('out' in result ? `\n${closingWords(result, queue)}` : ramify.estimateInWords(result)),
      );
      if (json) console.log(JSON.stringify(result));
      if ('out' in result && result.runs.some(({ status }) => status === 'failed')) process.exitCode = EXIT.failed;
    }
  } catch (error) {
    if (!(error instanceof ramify.RamifyError)) throw error;
    console.error(`ramify: ${printable(withoutPassword(withFlagNames(error.message, command)))}`);
    process.exitCode = error instanceof ramify.InputError ? EXIT.badInput : EXIT.failed;
  }
  if (signal.aborted) process.exitCode = EXIT.interrupted;
}

/** The first Ctrl-C stops in order. A second ends the process, which the store survives as it does any kill. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  const interrupt = (): void => {
    firstAt ||= Date.now();
    // npm passes on a signal that the terminal has already sent, so one key press can arrive twice.
    if (Date.now() - firstAt > 500) process.exit(EXIT.interrupted);
    controller.abort();
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return controller.signal;
}

/** A queue's URL may be quoted back where it was typed in the wrong place. */
export function withoutPassword(text: string): string {
  return text.replace(/\b((?:redis|valkey)s?:\/\/?)(?!\/|USER:PASSWORD@)(\S*?:)?\S*@/gi, '$1$2***@');
}

const quoted = (text: string): string => (/^[\w./:@\\-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function closingWords({ verdict, report, out, runs, unanswered }: Result, queue: string | undefined): string {
  const lost = unanswered?.cost
    ? `\n\nCalls sent and never answered: ${unanswered.calls}. They may have cost up to $${unanswered.cost.toPrecision(2)} more.`
    : '';
  const isOpen = runs.some(({ status }) => status !== 'complete');
  const url = URL.parse(queue?.trim() ?? '');
  const flag = url ? ` --queue ${quoted(withoutPassword(url.href))}` : '';
  const hint = isOpen ? `\nTo go on: ramify resume ${quoted(out)}${flag}` : '';
  return `${verdict.trimEnd()}${lost}\n\nReport: ${report}${hint}`;
}

/** The library names an option as `maxCalls`, as a file does; on the command line the user typed `--max-calls`. */
function withFlagNames(message: string, command: Command): string {
  const typed = command.options.filter((option) => command.getOptionValueSource(option.attributeName()) === 'cli');
  return message.replace(
    /^\w+(?=[:.])/gm,
    (key) => typed.find((option) => option.attributeName() === key)?.long ?? key,
  );
}
