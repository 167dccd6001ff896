import type { Level } from './trace.ts';

/** A fixed point or a cycle of states that holds a chain, in spite of brief excursions. */
export interface Attractor {
  readonly kind: 'fixed-point' | 'cycle';
  /** The number of states in it. */
  readonly period: number;
  /** Its states in the order of travel, numbered from 0 in the order of discovery. */
  readonly states: readonly number[];
  /** The step at which it took hold; 0 is the start. */
  readonly enteredAt: number;
  /** The step at which the chain got away, or null if it never did. */
  readonly leftAt: number | null;
  /** The share of all steps that landed in it while it held. */
  readonly share: number;
}

const LEAST_LAPS = 3;
const LEAST_LEAD = 10;
/** Subtree mutation lingers on small shapes by chance, so a skeleton must hold longer, or for the whole chain. */
const LEAST_SKELETON_LEAD = 25;
const LEAST_SHARE = 0.25;
/** A chain that was in the attractor this few steps before its end may only be on an excursion. */
const LONGEST_EXCURSION = 3;

/** `states` is a chain, start first. */
export function attractorOf(states: readonly number[], level: Level): Attractor | null {
  const loop = busiestLoop(states);
  if (!loop) return null;
  const members = new Set(loop);
  const inside = states.map((state) => members.has(state));
  const { first, last, lead } = strongestHold(inside);
  const steps = states.length - 1;
  const share = inside.slice(Math.max(1, first), last + 1).filter(Boolean).length / steps;
  const leastLead = level === 'program' ? 0 : Math.min(LEAST_SKELETON_LEAD, states.length);
  if (lead < Math.max(LEAST_LEAD, leastLead) || share < LEAST_SHARE) return null;
  return {
    kind: loop.length === 1 ? 'fixed-point' : 'cycle',
    period: loop.length,
    states: loop,
    enteredAt: first,
    leftAt: steps - inside.lastIndexOf(true) <= LONGEST_EXCURSION ? null : last + 1,
    share,
  };
}

/** Erases each loop as the chain closes it, so an excursion does not break a lap. Returns the one with most steps. */
function busiestLoop(states: readonly number[]): readonly number[] | undefined {
  const path: number[] = [];
  const depths: number[] = [];
  const laps = new Map<string, number>();
  let busiest: { loop: number[]; steps: number } | undefined;
  for (const state of states) {
    const depth = depths[state];
    if (depth !== undefined && path[depth] === state) {
      const loop = fromLowest(path.splice(depth));
      const key = loop.join();
      const count = (laps.get(key) ?? 0) + 1;
      laps.set(key, count);
      const steps = count * loop.length;
      if (count >= LEAST_LAPS && steps >= (busiest?.steps ?? 0)) busiest = { loop, steps };
    }
    depths[state] = path.push(state) - 1;
  }
  return busiest?.loop;
}

function fromLowest(loop: readonly number[]): number[] {
  const lowest = loop.indexOf(loop.reduce((a, b) => Math.min(a, b)));
  return loop.slice(lowest).concat(loop.slice(0, lowest));
}

/** The stretch in which positions inside lead positions outside by the most. */
function strongestHold(inside: readonly boolean[]): { first: number; last: number; lead: number } {
  let best = { first: 0, last: 0, lead: 0 };
  let first = 0;
  let lead = 0;
  inside.forEach((isInside, position) => {
    if (lead <= 0) [first, lead] = [position, 0];
    lead += isInside ? 1 : -1;
    if (lead >= best.lead) best = { first, last: position, lead };
  });
  return best;
}
