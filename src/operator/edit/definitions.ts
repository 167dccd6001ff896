import type { Failure } from '../../lineage/candidate.ts';
import { fail } from '../../lineage/checked.ts';
import { isCode, type Lines } from './lines.ts';

const BY_KEYWORD = /^(?:(?:export|default|pub|public|final|async) )*(?:def|class|function|fn|func) +(\w+)/;
const BY_TYPE =
  /^(?!(?:else|return|if|for|while|with|await|assert|raise|yield) )\w[\w:<>,*& ]{0,80}[ *&](\w+)\([^;]*[{)]\s*$/;
const GLOBAL = /^(?:import (?:[\w.]+ as )?(\w+)|from [\w.]+ import (?:\w+ as )?(\w+)|([A-Z][A-Z\d_]*) *=)/;
/** Declarations, lines of names alone as in a long signature, loop variables and what is assigned to. */
const MAY_BIND =
  /\b(?:import|def|class|lambda|global|as) .*|^[ \t]*\w+(?:, *\w+)*[ ,]*(?:\)|$)|\bfor [\w ,()]{1,200} in\b|\b\w[\w ,()*]{0,200}(?::[\w .,[\]|]{0,80})?=(?!=)|^[ \t]*\w+:/gm;

/** The function or class that an unindented line defines. */
export function definitionIn(line: string): string | undefined {
  return (BY_KEYWORD.exec(line) ?? BY_TYPE.exec(line.slice(0, 300)))?.[1];
}

export function definitionsIn(lines: Lines): Set<string> {
  return new Set(lines.flatMap((line) => definitionIn(line) ?? []));
}

/** The names that are called, other than as methods. */
export function callsIn(lines: Lines): Set<string> {
  const code = lines.filter((line) => isCode(line) && !definitionIn(line.trimStart().replace(/\)$/, ');')));
  return new Set(code.join('\n').match(/(?<![\w.])\w+(?=\()/g));
}

/** Fails a rewrite that gives only the changed part of a file, without a word about the rest. */
export function fragmentFailure(child: Lines, parent: Lines, isPython: boolean): Failure | undefined {
  const lost = lostDefinition(child, parent) ?? (isPython && lostGlobal(child, parent));
  if (!lost) return undefined;
  return fail('patch', `The new code no longer defines ${lost}, which is still needed. Write out unchanged code too.`);
}

function lostDefinition(child: Lines, parent: Lines): string | undefined {
  const [before, after] = [[...definitionsIn(parent)], definitionsIn(child)];
  const dropped = before.filter((name) => !after.has(name));
  if (dropped.length === 0) return undefined;
  const calls = callsIn(child);
  const code = child.filter(isCode).join('\n');
  const bound = new Set(code.match(/(?<![\w.])\w+\b(?!\()|(?<=(?:def|class|function|fn|func) )\w+/g));
  const isNothingNew = after.size + dropped.length === before.length;
  const calledBefore = callsIn(parent);
  // What the parent defines last and never calls is there for the evaluator.
  const entry = before.findLast((name) => !calledBefore.has(name));
  return dropped.find((name) => !bound.has(name) && (calls.has(name) || (isNothingNew && name === entry)));
}

/** A module or constant of the parent's that Python code still uses, and that nothing in it may bind. */
function lostGlobal(child: Lines, parent: Lines): string | undefined {
  const kept = new Set(child);
  const dropped = parent.flatMap((line) => (kept.has(line) ? [] : (GLOBAL.exec(line)?.slice(1).find(Boolean) ?? [])));
  if (dropped.length === 0) return undefined;
  const code = child.join('\n').replace(/("""|''')[\s\S]*?\1|"[^"\n]*"|'[^'\n]*'|#.*/g, '');
  if (code.includes('import *')) return undefined;
  const bound = new Set(code.match(MAY_BIND)?.join(' ').match(/\w+/g));
  const used = new Set(code.match(/(?<![\w.])\w+/g));
  return dropped.find((name) => used.has(name) && !bound.has(name));
}
