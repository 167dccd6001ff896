import { hash } from 'node:crypto';
import type { Candidate, Program } from '../lineage/candidate.ts';

/** What makes two programs the same state: their canonical form, or only their shape. */
export type Level = 'program' | 'skeleton';

export const LEVELS: readonly Level[] = ['program', 'skeleton'];

/** A sequence of programs as numbered states. States count from 0 in the order of their discovery. */
export interface States {
  /** The state at each position. */
  readonly states: readonly number[];
  /** For each state, the position at which it first appears. */
  readonly firsts: readonly number[];
  /** For each state, how many positions hold it. */
  readonly visits: readonly number[];
}

/** A lineage at one level. Positions hold the starts first, then the steps in order. */
export interface Trace extends States {
  readonly level: Level;
  readonly programs: readonly Program[];
  /** The position of each position's first parent, or -1 where the lineage has none. */
  readonly parents: readonly number[];
  readonly starts: number;
  readonly steps: number;
}

// V8 hashes longer strings by their length alone, which would make a Map of large programs quadratic.
const LONGEST_HASHED_STRING = 16_383;

/** What stands for a text in a Map or a Set. */
export function keyOf(text: string): string {
  return text.length > LONGEST_HASHED_STRING ? hash('sha256', text) : text;
}

export function statesOf(programs: readonly Program[], level: Level): States {
  const numbers = new Map<string, number>();
  const firsts: number[] = [];
  const visits: number[] = [];
  const states = programs.map((program, position) => {
    const key = keyOf(level === 'program' ? program.canonical : program.skeleton);
    let state = numbers.get(key);
    if (state === undefined) {
      state = firsts.push(position) - 1;
      numbers.set(key, state);
    }
    visits[state] = (visits[state] ?? 0) + 1;
    return state;
  });
  return { states, firsts, visits };
}

type Traces = Partial<Record<Level, Trace>> & { readonly of: readonly Candidate[] };
const traces = new WeakMap<object, Traces>();

/** Many measures and figures ask for the same trace, so it is kept for as long as the list holds the same candidates. */
export function traceOf(candidates: readonly Candidate[], level: Level): Trace {
  let known = traces.get(candidates);
  if (known?.of.length !== candidates.length || known.of.some((candidate, at) => candidate !== candidates[at])) {
    known = { of: [...candidates] };
    traces.set(candidates, known);
  }
  known[level] ??= newTrace(candidates, level);
  return known[level];
}

function newTrace(candidates: readonly Candidate[], level: Level): Trace {
  const starts = candidates.filter(({ operator }) => operator === 'start');
  const ordered = starts.concat(candidates.filter(({ operator }) => operator !== 'start'));
  const positions = new Map<number | undefined, number>(ordered.map(({ id }, position) => [id, position]));
  const programs = ordered.map(({ program }) => program);
  return {
    ...statesOf(programs, level),
    level,
    programs,
    parents: ordered.map(({ parents }) => positions.get(parents[0]) ?? -1),
    starts: starts.length,
    steps: ordered.length - starts.length,
  };
}

/** How many states have been seen after each step; index 0 counts the starts. */
export function uniqueCurve({ states, starts }: Pick<Trace, 'states' | 'starts'>): number[] {
  const curve = [0];
  let seen = 0;
  states.forEach((state, position) => {
    seen = Math.max(seen, state + 1);
    curve[stepAt({ starts }, position)] = seen;
  });
  return curve;
}

/** The step that made a position; 0 for a start. */
export function stepAt({ starts }: Pick<Trace, 'starts'>, position: number): number {
  return Math.max(0, position + 1 - starts);
}
