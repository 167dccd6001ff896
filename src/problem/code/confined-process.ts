import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import type { Duplex, Readable } from 'node:stream';
import { RamifyError } from '../../common/errors.ts';
import { MEGABYTE } from '../../common/files.ts';
import type { Failure } from '../../lineage/candidate.ts';
import { failure, overLimit } from './findings.ts';
import { STAGE_MARK, Tail } from './output.ts';
import type { Pipes } from './pipes.ts';
import { processTree, scratchBytes, unlessGone, usesMoreThan } from './process-tree.ts';
import type { Limits } from './spec.ts';

const POLL_MILLISECONDS = 50;
const MAX_PROCESSES = 1024;

/** With no namespace to die with, a watcher ends the process group when descriptor 4, and so ramify, is gone. */
const WATCHED = '(read _ <&4; kill -s KILL 0) >/dev/null 2>&1 3>&- & exec "$@" 4>&-';

interface Launch {
  readonly env: NodeJS.ProcessEnv;
  readonly limits: Limits;
  readonly hasNamespaces: boolean;
  readonly pipes?: Pipes;
}

export interface Watch {
  readonly signal: AbortSignal;
  /** A line for descriptor 3. */
  readonly request?: string;
  readonly timeout?: number;
  /** How many times the clock may start again. */
  readonly laterStages?: number;
}

/** How a stretch of a process's work ended: with a reply, with its exit or at a limit. */
export interface Outcome {
  readonly reply?: string;
  readonly exitCode?: number;
  readonly breach?: Failure;
  readonly stdout: string;
  readonly stderr: string;
}

/** A process and all that it starts, held to limits on time, memory and output. */
export class ConfinedProcess {
  /** The exit code, once the whole tree is dead. */
  readonly ended: Promise<number>;
  readonly #child: ChildProcess;
  readonly #launch: Launch;
  readonly #channel: Duplex;
  readonly #stdout = new Tail();
  readonly #stderr = new Tail();
  #reply = '';
  #isReplyComplete = false;
  #exitCode?: number;
  #error?: Error;
  #onChange?: (output?: string) => void;

  constructor(command: readonly string[], launch: Launch) {
    const [program = '', ...args] = launch.hasNamespaces ? command : ['/bin/sh', '-c', WATCHED, 'sh', ...command];
    this.#launch = launch;
    const [out, err] = [launch.pipes?.open(), launch.pipes?.open()];
    // Detached, so that Ctrl-C reaches only ramify and is not taken for a candidate's crash.
    const child = spawn(program, args, {
      env: launch.env,
      cwd: launch.env.TMPDIR,
      detached: true,
      stdio: ['ignore', out?.writer ?? 'pipe', err?.writer ?? 'pipe', 'pipe', launch.hasNamespaces ? 'ignore' : 'pipe'],
    });
    this.#child = child;
    for (const pipe of [out, err]) if (pipe) closeSync(pipe.writer);
    const outputs = [out?.reader ?? child.stdout, err?.reader ?? child.stderr] as Readable[];
    // Should memory run out between two looks, the kernel takes the candidate first.
    unlessGone(() => writeFileSync(`/proc/${child.pid}/oom_score_adj`, '1000'));
    for (const [index, tail] of [this.#stdout, this.#stderr].entries())
      outputs[index]?.setEncoding('utf8').on('data', (chunk: string) => {
        tail.add(chunk);
        this.#onChange?.(chunk);
      });
    this.#channel = child.stdio[3] as Duplex;
    this.#channel.setEncoding('utf8').on('data', (chunk: string) => {
      // Only the runner replies. Whatever else writes here is held to the limit on output.
      this.#reply += chunk;
      this.#isReplyComplete = chunk.endsWith('\n');
      this.#onChange?.(this.#reply.length > 128 * MEGABYTE ? chunk : undefined);
    });
    // A broken channel means that the process has died, which is reported when it closes.
    this.#channel.on('error', () => {});
    child.on('error', (error) => {
      this.#error = error;
    });
    child.on('exit', () => {
      if (launch.hasNamespaces) return;
      unlessGone(() => process.kill(-Number(child.pid), 'SIGKILL'));
      // A process that left the group could hold the streams open for ever.
      setTimeout(() => [...child.stdio, ...outputs].map((stream) => stream?.destroy()), 1000).unref();
    });
    const drained = Promise.allSettled(outputs.map((stream) => once(stream, 'close')));
    this.ended = new Promise((resolve) => {
      child.on('close', async (code, signal) => {
        await drained;
        this.#exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
        resolve(this.#exitCode);
        this.#onChange?.();
      });
    });
  }

  get isRunning(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  /** Waits for a reply or the exit. At a limit or an abort, it first kills the whole tree. */
  async watch({ signal, request, timeout = this.#launch.limits.timeout, laterStages = 0 }: Watch): Promise<Outcome> {
    const limits = { ...this.#launch.limits, timeout };
    let settle: (breach?: Failure) => void = () => {};
    const settled = new Promise<Failure | undefined>((resolve) => {
      settle = resolve;
    });
    // A reply that came in time, while ramify was busy, is read before the immediate runs.
    const clock = setTimeout(() => setImmediate(() => settle(overLimit('timeout', limits))), timeout * 1000);
    const poll = setInterval(() => {
      const breach = this.#checkTree();
      if (breach) settle(breach);
    }, POLL_MILLISECONDS);
    const onAbort = (): void => settle();
    signal.addEventListener('abort', onAbort);
    let bytes = 0;
    let stages = 0;
    this.#onChange = (output = '') => {
      bytes += Buffer.byteLength(output);
      if (output.includes(STAGE_MARK) && stages++ < laterStages) clock.refresh();
      const hasReplied = this.#isReplyComplete && this.#stdout.isComplete && this.#stderr.isComplete;
      if (bytes > limits.output * MEGABYTE) settle(overLimit('output-limit', limits));
      else if (hasReplied || this.#exitCode !== undefined || signal.aborted) settle();
    };
    if (request) this.#channel.write(`${request}\n`);
    this.#onChange();
    const breach = await settled;
    this.#onChange = undefined;
    clearTimeout(clock);
    clearInterval(poll);
    signal.removeEventListener('abort', onAbort);
    if (breach || signal.aborted) await this.kill();
    signal.throwIfAborted();
    if (this.#error) throw new RamifyError(`Cannot start the evaluator: ${this.#error.message}`);
    const reply = this.#isReplyComplete && !breach ? this.#reply : undefined;
    this.#reply = '';
    this.#isReplyComplete = false;
    return { reply, breach, exitCode: this.#exitCode, stdout: this.#stdout.take(), stderr: this.#stderr.take() };
  }

  async kill(): Promise<void> {
    const { pid } = this.#child;
    if (pid && this.isRunning) {
      const tree = processTree(pid);
      // The kernel empties a namespace before it reports the death of its first process, which bubblewrap awaits.
      const targets = this.#launch.hasNamespaces ? [tree[1] ?? -pid] : tree;
      for (const target of targets) unlessGone(() => process.kill(target, 'SIGKILL'));
    }
    await this.ended;
  }

  #checkTree(): Failure | undefined {
    const { limits, hasNamespaces } = this.#launch;
    if (!this.#child.pid || !this.isRunning) return undefined;
    const tree = processTree(this.#child.pid);
    if (tree.length > MAX_PROCESSES) return failure('memory', `The program started over ${MAX_PROCESSES} processes.`);
    // The third process, under bubblewrap and the runner, is the candidate's and has the sandbox's root.
    const files = hasNamespaces && tree[2] ? scratchBytes(tree[2]) : 0;
    return usesMoreThan(limits.memory * MEGABYTE - files, tree) ? overLimit('memory', limits) : undefined;
  }
}
