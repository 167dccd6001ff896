import { basename } from 'node:path';
import type { Evaluation } from '../../lineage/candidate.ts';
import type { Grants, TaskFiles } from './spec.ts';

const NO_FILE = /No such file|not found|does not exist|ENOENT/i;
const NO_NETWORK = /Network is unreachable|name resolution|Name or service not known|Connection refused|EAI_AGAIN/i;

/** Tells where a failure may be the sandbox's doing, as the same code works outside it. */
export function withSandboxNotes(evaluation: Evaluation, { withheld }: TaskFiles, grants: Grants = {}): Evaluation {
  if (evaluation.ok) return evaluation;
  const lines = [evaluation.reason, ...Object.values(evaluation.artifacts ?? {})].join('\n').split('\n');
  const missing = lines.filter((line) => NO_FILE.test(line)).join('\n');
  const names = new Set(missing.split(/[^\w.-]+/));
  const wanted = withheld.filter((path) => names.has(basename(path)));
  const notes = [
    wanted.length > 0 &&
      `${wanted.join(', ')}: kept out of the sandbox, like every file that is hidden or may hold a key. A config is shown if its key is written as \${VARIABLE}.`,
    /(^|[\s'"])(\/(?!tmp\/ramify\/|bin\/sh)|\.\.\/)|\/\.\.\//.test(missing) &&
      "The sandbox holds a copy of the task's folder and nothing around it. Keep files there, and use relative paths.",
    !(grants.network || grants.noSandbox) &&
      lines.some((line) => NO_NETWORK.test(line)) &&
      'The sandbox has no network, unless --allow-network is given.',
  ].filter(Boolean);
  return notes.length > 0
    ? { ...evaluation, artifacts: { ...evaluation.artifacts, sandbox: notes.join('\n') } }
    : evaluation;
}
