const CAPACITY = 150;
const STREAMS = 5;
const ITEMS = 200;

/** Whole sizes from 20 to 100, the same on every run. */
function sizes(seed) {
  let state = seed;
  return Array.from({ length: ITEMS }, () => {
    state = (state * 48271) % 2147483647;
    return 20 + (state % 81);
  });
}

/** The room left in each bin. Of bins with equal priority, the oldest gets the item. */
function pack(items, priority) {
  const spaces = [];
  for (const size of items) {
    let chosen = spaces.length;
    let highest = -Infinity;
    spaces.forEach((space, bin) => {
      if (space < size) return;
      const value = priority(size, space);
      if (typeof value !== 'number' || Number.isNaN(value))
        throw new Error(`priority(${size}, ${space}) must be a number, but is ${value}.`);
      if (value > highest) [chosen, highest] = [bin, value];
    });
    spaces[chosen] = (spaces[chosen] ?? CAPACITY) - size;
  }
  return spaces;
}

/** The score is the share of the used bins' room that is filled. */
export function evaluate({ priority }) {
  const spaces = Array.from({ length: STREAMS }, (_, stream) => pack(sizes(stream + 1), priority)).flat();
  const wasted = spaces.reduce((sum, space) => sum + space, 0);
  return { score: 1 - wasted / (spaces.length * CAPACITY), bins: spaces.length };
}
