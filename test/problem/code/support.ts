import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { describeEvaluator, openEvaluator } from '../../../src/problem/code/evaluator.ts';

export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ramify-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Opens a task, whose evaluator is the command or else its first file, and returns what scores a program. */
export async function open(files, { command, folder = folderWith(files), main = 'program.py', ...options } = {}) {
  const source = command ? { command } : { file: join(folder, Object.keys(files)[0]) };
  const spec = await describeEvaluator(source, { folder, ...options });
  const evaluator = await openEvaluator(JSON.parse(JSON.stringify(spec)), options);
  onTestFinished(() => evaluator.close());
  const run = (program, signal = new AbortController().signal) =>
    evaluator.evaluate(typeof program === 'string' ? { [main]: program } : program, signal);
  return Object.assign(run, { close: evaluator.close });
}

/** An OpenEvolve evaluator that returns the candidate's `result`. */
export const ECHO = `def evaluate(path):
    scope = {}
    exec(compile(open(path).read(), path, "exec"), scope)
    return scope["result"]
`;

/** Whether a process on this machine has the text in its command line. */
export function isRunning(text) {
  return readdirSync('/proc').some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(text);
    } catch {
      return false;
    }
  });
}
