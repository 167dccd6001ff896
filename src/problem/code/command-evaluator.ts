import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readPrintedScore } from './contracts.ts';
import { crashed, withOutput } from './findings.ts';
import type { Sandbox } from './sandbox.ts';
import type { Evaluator, SpecOf } from './spec.ts';

/** Lays the candidate's files over a copy of the task's, then runs the command there. */
const SCRIPT = `exec 3>&-; task=$1 candidate=$2 command=$3; shift 3; export RAMIFY_PROGRAM="$1"
mkdir -p "$0" && cd "$0" && cp -RPp "$task/." . && rm -f -- "$@" && cp -R "$candidate/." . && /bin/sh -c "$command"
exit $?`;

/** Scores each candidate in a sandbox of its own. */
export function commandEvaluator({ command }: SpecOf<'command'>, sandbox: Sandbox): Evaluator {
  const { root, task } = sandbox.snapshot;
  return {
    async evaluate(files, signal) {
      const candidate = mkdtempSync(join(root, 'candidate-'));
      try {
        for (const [name, text] of Object.entries(files)) {
          const mode = statSync(join(task, name), { throwIfNoEntry: false })?.mode;
          mkdirSync(dirname(join(candidate, name)), { recursive: true });
          writeFileSync(join(candidate, name), text, { mode });
        }
        const args = [task, candidate, command, ...Object.keys(files)];
        const outcome = await sandbox
          .start((scratch) => ['/bin/sh', '-c', SCRIPT, join(scratch, 'ramify', 'task'), ...args], [candidate])
          .watch({ signal });
        const { breach, exitCode, stdout, stderr } = outcome;
        return withOutput(breach ?? (exitCode ? crashed(exitCode, stderr) : readPrintedScore(stdout)), outcome);
      } finally {
        rmSync(candidate, { recursive: true, force: true });
      }
    },
    async close() {},
  };
}
