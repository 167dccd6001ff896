import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../common/errors.ts';
import { packagePath } from '../../common/package.ts';
import type { ConfinedProcess } from './confined-process.ts';
import { type ResultFiles, readOpenEvolve, readShinka } from './contracts.ts';
import { crashed, unlessCaughtCrash, withOutput } from './findings.ts';
import { END_MARK, STAGE_MARK } from './output.ts';
import type { Sandbox } from './sandbox.ts';
import type { Evaluator, SpecOf } from './spec.ts';

/** Loading the imports is not charged to a candidate, and has this long. */
const WARM_UP_SECONDS = 300;

interface Reply {
  readonly exitCode: number;
  readonly results?: ResultFiles;
  /** Whether the sandbox is as it was before the candidate. */
  readonly isClean?: boolean;
}

/** Scores one candidate at a time through `assets/python/runner.py`, which it starts again whenever it must. */
export function pythonEvaluator(spec: SpecOf<'openevolve' | 'shinka'>, sandbox: Sandbox): Evaluator {
  const isShinka = spec.contract === 'shinka';
  let runner: ConfinedProcess | undefined;
  let servedNames: readonly string[] = [];

  async function warmUp(names: readonly string[], signal: AbortSignal): Promise<ConfinedProcess> {
    await runner?.kill();
    servedNames = names;
    runner = sandbox.start((scratch) => [
      String(sandbox.python),
      packagePath('assets', 'python', 'runner.py'),
      JSON.stringify({
        contract: spec.contract,
        ...(isShinka
          ? { args: spec.args, resultFiles: ['metrics.json', 'correct.json', 'traceback.txt'] }
          : { thresholds: spec.thresholds, resultFiles: ['stages.json'] }),
        preload: sandbox.canStayWarm ? spec.preload : [],
        names,
        task: sandbox.snapshot.task,
        scratch,
        work: join(scratch, 'ramify', 'task'),
        evaluator: join(scratch, 'ramify', 'task', spec.file),
        candidate: join(scratch, 'ramify', 'candidate'),
        results: join(scratch, 'ramify', 'results'),
        endMark: END_MARK,
        stageMark: STAGE_MARK,
      }),
    ]);
    const { reply, breach, stderr } = await runner.watch({ signal, timeout: WARM_UP_SECONDS });
    if (reply) return runner;
    throw new InputError(
      `Cannot load ${spec.file}: ${breach?.reason ?? stderr.trim().split('\n').slice(-4).join('\n')}`,
    );
  }

  return {
    async evaluate(files, signal) {
      const names = Object.keys(files);
      const warm = runner?.isRunning && isDeepStrictEqual(names, servedNames) ? runner : await warmUp(names, signal);
      const request = JSON.stringify(Object.values(files));
      const outcome = await warm.watch({ signal, request, laterStages: isShinka ? 0 : 2 });
      const {
        exitCode,
        results = {},
        isClean,
      }: Reply = outcome.reply ? JSON.parse(outcome.reply) : { exitCode: outcome.exitCode };
      if (!isClean) await warm.kill();
      const crash = outcome.breach ?? (exitCode === 0 ? undefined : crashed(exitCode, outcome.stderr));
      if (!isShinka) return withOutput(crash ?? unlessCaughtCrash(readOpenEvolve(results, spec), outcome), outcome);
      // These evaluators print their private metrics, so output is shown only if it is errors from before any were saved.
      if (!results['metrics.json'] && !outcome.breach)
        return withOutput(crash ?? readShinka(results), { stdout: '', stderr: outcome.stderr });
      const evaluation = readShinka(results);
      return outcome.breach ?? (evaluation.ok && crash ? crashed(exitCode, '') : evaluation);
    },
    async close() {
      await runner?.kill();
    },
  };
}
