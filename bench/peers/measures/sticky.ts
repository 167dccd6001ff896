import { Random } from '../../../src/common/random.ts';

const DIRECTION = /\b(?:FORWARD|LEFT|RIGHT)\b/g;
const DIRECTIONS = ['FORWARD', 'LEFT', 'RIGHT'];
const FAVOURITE_PLACES = 4;
const UNDO_CHANCE = 0.6;

/**
 * A chain like a small model's on a large gridworld program: each step changes one of a few directions, or undoes the
 * step before. Its few programs lie on a great many cycles.
 */
export function stickyChain(start: string, steps: number, seed: number): string[] {
  const random = new Random(seed);
  const chain = [start];
  while (chain.length <= steps) {
    let place = random.below(FAVOURITE_PLACES);
    const changed = chain
      .at(-1)!
      .replace(DIRECTION, (old) => (place-- === 0 ? random.pick(DIRECTIONS.filter((other) => other !== old)) : old));
    chain.push((random.chance(UNDO_CHANCE) && chain.at(-2)) || changed);
  }
  return chain;
}
