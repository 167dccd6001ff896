import type { posix } from 'node:path';
import type { MessagePort } from 'node:worker_threads';
import type * as QuickJS from 'quickjs-emscripten';
import type { CandidateFiles, Limits } from './spec.ts';

export interface ThreadSetup {
  readonly evaluator: string;
  /** The task's modules and JSON files. */
  readonly task: Readonly<Record<string, string>>;
  readonly limits: Limits;
}

export interface ThreadReply {
  /** What the evaluator returned, as JSON with NaN and Infinity. */
  readonly result?: string;
  readonly error?: string;
  readonly breach?: 'timeout' | 'memory' | 'output-limit';
  readonly output: string;
  /** Whether the engine can serve another candidate. */
  readonly isClean: boolean;
}

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never };

/**
 * The body of a worker thread, which runs each candidate in a new QuickJS runtime.
 * It is sent to the thread as source text, so it can use nothing but its arguments.
 */
export async function serveCandidates(
  port: MessagePort,
  { evaluator, task, limits }: ThreadSetup,
  quickjs: typeof QuickJS,
  path: typeof posix,
): Promise<void> {
  // Pages are 64 kB. The engine needs 16 MB to start, and can address 2 GB.
  const maximum = Math.min(Math.max(Math.floor(limits.memory * 16), 256), 32_768);
  const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum });
  const engine = await quickjs.newQuickJSWASMModule(quickjs.newVariant(quickjs.RELEASE_SYNC, { wasmMemory }));
  // Gives the result through a function that only this code holds, with built-ins taken before the candidate loads.
  const driver = `(print, now, finish, evaluator, program) => {
    const { stringify } = JSON;
    const show = (value) => typeof value === 'object' && !(value instanceof Error) ? stringify(value) : String(value);
    const log = (...values) => print(values.map(show).join(' ') + '\\n');
    globalThis.console = { log, info: log, warn: log, error: log, debug: log };
    globalThis.performance = { now };
    const marked = (_, value) => typeof value === 'number' && value - value !== 0 ? '\\0' + value : value;
    (async () => {
      const { evaluate } = await import(evaluator);
      finish('result', stringify(await evaluate(await import(program)), marked) ?? 'null');
    })().catch((error) => finish('error', error === null ? 'out of memory' : show(error) + '\\n' + (error?.stack ?? '')));
  }`;

  port.on('message', (files: CandidateFiles) => {
    const start = performance.now();
    const ending: Record<string, string> = {};
    let output = '';
    let printed = 0;
    let breach: ThreadReply['breach'];
    let isClean = false;
    try {
      const runtime = engine.newRuntime({ maxStackSizeBytes: 2 ** 20 });
      runtime.setInterruptHandler(() => {
        if (performance.now() - start > limits.timeout * 1000) breach ??= 'timeout';
        return breach !== undefined;
      });
      runtime.setModuleLoader(
        (name) => {
          const [, side, file = ''] = name.match(/^(task|candidate)\/(.*)/) ?? [];
          const source = (side === 'candidate' ? files[file] : undefined) ?? task[file];
          if (typeof source !== 'string')
            return { error: new Error(`Cannot import ${name}: only the task's own files can be, by relative path.`) };
          return file.endsWith('.json') ? `export default JSON.parse(${JSON.stringify(source)})` : source;
        },
        (from, name) => {
          if (!name.startsWith('.')) return name;
          const full = path.join(path.dirname(from), name);
          // Several files replace the task's, for the evaluator too. One leaves the start there to compare with.
          return Object.keys(files).length > 1 ? full.replace(/^task\//, 'candidate/') : full;
        },
      );
      const context = runtime.newContext();
      quickjs.Scope.withScope((scope) => {
        const args = [
          context.newFunction('print', (handle) => {
            const text = context.getString(handle);
            printed += Buffer.byteLength(text);
            output += text;
            if (output.length > 20_000) output = output.slice(-2000);
            if (printed > limits.output * 2 ** 20) breach ??= 'output-limit';
          }),
          context.newFunction('now', () => context.newNumber(performance.now() - start)),
          context.newFunction('finish', (kind, text) => {
            ending[context.getString(kind)] = context.getString(text);
          }),
          context.newString(`task/${evaluator}`),
          context.newString(`candidate/${Object.keys(files)[0]}`),
        ].map((handle) => scope.manage(handle));
        const drive = scope.manage(context.unwrapResult(context.evalCode(driver, 'ramify')));
        scope.manage(context.callFunction(drive, context.undefined, ...args));
        while (runtime.hasPendingJob() && !breach && ending.result === undefined)
          runtime.executePendingJobs(1).dispose();
      });
      if (/^(InternalError: )?out of memory/.test(ending.error ?? '')) breach ??= 'memory';
      if (ending.result && ending.result.length > limits.output * 2 ** 20) breach ??= 'output-limit';
      if (!breach) {
        context.dispose();
        runtime.dispose();
        isClean = true;
      }
    } catch (error) {
      ending.error ??= String(error);
    }
    const result = ending.result?.replace(/(?<!\\)"\\u0000(NaN|-?Infinity)"/g, '$1');
    port.postMessage({ result, error: ending.error, breach, output, isClean } satisfies ThreadReply);
  });
  port.postMessage('ready');
}
