import type { FollowedRun } from './followed-run.ts';

/** A drawing rests this many times as long as it took, which keeps drawing to a small share of one core. */
const REST = 20;
const LONGEST_REST_MS = 15_000;

interface Drawing<Value> {
  readonly version: number;
  readonly value: Promise<Value>;
  restsUntil: number;
}

/** Keeps what is slow to draw until its runs have changed and it has rested. */
export function paced<Value>(
  draw: (runs: readonly FollowedRun[]) => Promise<Value>,
): (runs: readonly FollowedRun[]) => Promise<Value> {
  // By the first of the runs and their number.
  const drawings = new WeakMap<FollowedRun, Map<number, Drawing<Value>>>();
  return (runs) => {
    const kept = drawings.get(runs[0]!) ?? new Map<number, Drawing<Value>>();
    const last = kept.get(runs.length);
    const version = Math.max(...runs.map((run) => run.version));
    const isOver = runs.every(({ ending }) => ending.status !== 'unfinished');
    const began = performance.now();
    if (last && (last.version === version || (!isOver && began < last.restsUntil))) return last.value;
    const value = draw(runs).finally(() => {
      const now = performance.now();
      // The first drawing's time goes to loading the libraries.
      drawing.restsUntil = last ? now + Math.min(LONGEST_REST_MS, REST * (now - began)) : now;
    });
    const drawing: Drawing<Value> = { version, value, restsUntil: Infinity };
    drawings.set(runs[0]!, kept.set(runs.length, drawing));
    return value;
  };
}
