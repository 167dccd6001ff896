import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { isFile, readText } from '../../common/files.ts';
import type { Evaluation } from '../../lineage/candidate.ts';
import { readScore } from './contracts.ts';
import { failure, overLimit, parseJson, withOutput } from './findings.ts';
import { serveCandidates, type ThreadReply, type ThreadSetup } from './javascript-thread.ts';
import { holdsKey } from './secrets.ts';
import type { Evaluator, Limits, SpecOf } from './spec.ts';

/** The engine stops itself at the timeout. One that is stuck in a built-in is ended this much later. */
const GRACE_MILLISECONDS = 500;

export function readModules({ file, folder, files }: SpecOf<'javascript'>, limits: Limits): ThreadSetup {
  const names = Object.keys(files).filter(
    (name) =>
      name === file || (/\.(m?js|json)$/.test(name) && isFile(join(folder, name)) && !holdsKey(join(folder, name))),
  );
  return {
    evaluator: file,
    limits,
    task: Object.fromEntries(names.map((name) => [name, readText(join(folder, name))])),
  };
}

/** Scores one candidate at a time in QuickJS, which has no access to anything, on a thread of its own. */
export function javascriptEvaluator(setup: ThreadSetup): Evaluator {
  const quickjs = createRequire(import.meta.url).resolve('quickjs-emscripten');
  const source = `const { parentPort, workerData: [setup, quickjs] } = require('node:worker_threads');
    (${serveCandidates})(parentPort, setup, require(quickjs), require('node:path').posix);`;
  let thread: Worker | undefined;

  async function close(): Promise<void> {
    await thread?.terminate();
    thread = undefined;
  }

  return {
    async evaluate(files, signal) {
      const overdue = new AbortController();
      const stop = (): void => overdue.abort();
      let clock: NodeJS.Timeout | undefined;
      signal.addEventListener('abort', stop);
      try {
        if (!thread) {
          const resourceLimits = { stackSizeMb: 32 };
          thread = new Worker(source, {
            eval: true,
            execArgv: [],
            workerData: [setup, quickjs],
            resourceLimits,
            stderr: true,
          });
          await once(thread, 'message', overdue);
        }
        clock = setTimeout(stop, setup.limits.timeout * 1000 + GRACE_MILLISECONDS);
        thread.postMessage(files);
        const [reply] = (await once(thread, 'message', overdue)) as [ThreadReply];
        if (!reply.isClean) await close();
        return withOutput(judge(reply, setup.limits), { stdout: reply.output, stderr: reply.error ?? '' });
      } catch (error) {
        await close();
        signal.throwIfAborted();
        if (overdue.signal.aborted) return overLimit('timeout', setup.limits);
        throw error;
      } finally {
        clearTimeout(clock);
        signal.removeEventListener('abort', stop);
      }
    },
    close,
  };
}

function judge({ breach, result, error }: ThreadReply, limits: Limits): Evaluation {
  if (breach) return overLimit(breach, limits);
  if (result !== undefined) return readScore(parseJson(result));
  return error === undefined
    ? failure('no-score', 'The evaluation waits on a promise that nothing can settle.')
    : failure('crash', error.split('\n')[0] ?? '');
}
