import { type Command, InvalidArgumentError, type OptionValues } from 'commander';
import type { Hooks } from '../index.ts';

/** Whether a number is in range is for the library to say. */
export function number(text: string): number {
  const value = text.trim() === '' ? Number.NaN : Number(text);
  if (!Number.isFinite(value)) throw new InvalidArgumentError('It must be a number, such as 20 or 0.5.');
  return value;
}

export function word(text: string): string {
  return text.trim().toLowerCase();
}

function price(text: string): number[] {
  const parts = text.split(',');
  if (parts.length !== 2) throw new InvalidArgumentError('It must be two numbers, such as 0.25,2.');
  return parts.map(number);
}

/** Collects a repeated NAME=VALUE flag. */
export function assignment(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('It must be NAME=VALUE.');
  return { ...earlier, [name]: value };
}

function modelFlags(command: Command): Command {
  return command
    .optionsGroup('Model:')
    .option(
      '--model <spec>',
      'local (the default: embedded, no key), local:HUB-NAME-OR-FILE, openai:NAME, anthropic:NAME, google:NAME or compatible:NAME',
    )
    .option('--fallback-model <spec>', "asked when the model's repairs run out")
    .option('--base-url <url>', 'the server of a compatible: model, such as http://localhost:11434/v1')
    .option('--api-key-env <name>', "the environment variable that holds the server's key")
    .option('--temperature <t>', 'sampling temperature (chain: 1; code: 0.8)', number)
    .option(
      '--max-tokens <n>',
      'limit on a reply, reasoning included (chain: 1024; code on a server: 8192 or more)',
      number,
    )
    .option('--reasoning-effort <level>', 'none, minimal, low, medium, high or xhigh', word)
    .option('--decoding <mode>', 'for the embedded model: grammar (the default) or free', word)
    .option('--retries <n>', 'how often a bad reply goes back for repair (chain: 5; code: 2)', number)
    .option('--prompt <name=file>', 'replace a prompt template; see "ramify prompts"', assignment)
    .option('--price <in,out>', 'US dollars for a million input and output tokens', price)
    .option('--fallback-price <in,out>', 'the same for the fallback model', price)
    .option('--context-tokens <n>', "the model's context size, where it is not known", number)
    .option('--requests-per-minute <n>', "the provider's rate limit", number)
    .option('--call-timeout <seconds>', 'give up on one request after this long, and try again', number);
}

export const QUEUE_URL = 'redis://HOST:PORT, or rediss:// for TLS; a password goes in the URL or RAMIFY_QUEUE_PASSWORD';

export function limitFlags(command: Command): Command {
  return command
    .optionsGroup('Many machines:')
    .option('--queue <url>', `hand the work to "ramify worker" processes: ${QUEUE_URL}`)
    .optionsGroup('Limits, over all repeats and resumes:')
    .option('--max-calls <n>', 'stop after this many model calls', number)
    .option('--max-cost <usd>', 'stop before spending more (default for a paid model: 5)', number)
    .option('--max-time <seconds>', 'stop after this long', number)
    .option('--concurrency <n>', 'model calls in flight (default: 8, or more to keep a queue busy)', number);
}

export function jsonFlag(command: Command): Command {
  return command.optionsGroup('Output:').option('--json', 'print the result as one JSON object');
}

export function outputFlags(command: Command): Command {
  return jsonFlag(command).option('--out <dir>', "the run's folder (default: a new one under runs/)");
}

export function grantFlags(command: Command): Command {
  return command
    .optionsGroup('What evolved code may do:')
    .option('--allow-network', 'let it reach the network')
    .option('--allow-gpu', 'let it use the GPU')
    .option('--build-cache <dir>', 'a folder that it can write to, and that lasts')
    .option('--no-sandbox', 'run it with all your rights');
}

/** Parts the flags of `grantFlags` from the rest: like the queue they are never stored, so that no file can give them. */
export function grantsIn(flags: OptionValues): { grants: Hooks['grants']; rest: OptionValues } {
  const { allowNetwork: network, allowGpu: gpu, buildCache, sandbox, queue: _, ...rest } = flags;
  return { grants: { network, gpu, buildCache, noSandbox: !sandbox }, rest };
}

/** The flags of every command that runs a search. */
export function runFlags(command: Command): Command {
  command
    .option('--seed <n>', 'the source of all randomness (default: 1)', number)
    .option('--repeats <n>', 'independent runs, with seeds that count up (default: 1)', number);
  return outputFlags(limitFlags(modelFlags(command)));
}

/** The library's options, from the flags of `runFlags`. */
export function runOptions<Options>({ json: _, queue: __, prompt, ...flags }: Record<string, unknown>): Options {
  return { ...flags, ...(prompt ? { prompts: prompt } : {}) } as Options;
}
