import { Random } from '../../common/random.ts';

/** Cells along a side, the wall around the map included. */
export const SIDE = 18;
export const RESOURCES = 40;
const HAZARDS = 10;
const INNER_WALLS = 6;
const WALL_LENGTH = 4;
const TRAIL_LENGTH = 10;

export const EMPTY = 0;
export const WALL = 1;
export const HAZARD = 2;
export const RESOURCE = 3;

/** The step to the next cell for each heading, clockwise from north. */
export const STEPS: readonly number[] = [-SIDE, 1, SIDE, -1];

export interface ForageMap {
  /** Row by row. */
  readonly cells: Uint8Array;
  readonly start: number;
  readonly heading: number;
}

/** Far from the streams that a run draws from its seed. */
const STREAMS = { training: 0x464f_0001, unseen: 0x464f_0002, probe: 0x464f_0003 };

/** More maps of the same seed and purpose begin with the same ones. */
export function mapsFor(purpose: keyof typeof STREAMS, seed: number, count: number): ForageMap[] {
  const random = new Random(seed, STREAMS[purpose]);
  return Array.from({ length: count }, () => drawMap(random));
}

export function pointOf(cell: number): [x: number, y: number] {
  return [cell % SIDE, Math.floor(cell / SIDE)];
}

/** Resources lie in winding trails, so an agent that uses its senses does better than one that sweeps blindly. */
function drawMap(random: Random): ForageMap {
  const cells = new Uint8Array(SIDE * SIDE).map((_, cell) =>
    pointOf(cell).some((along) => along === 0 || along === SIDE - 1) ? WALL : EMPTY,
  );
  const emptyCell = (): number => {
    for (;;) {
      const cell = random.below(cells.length);
      if (cells[cell] === EMPTY) return cell;
    }
  };
  const lay = (content: number, total: number, length: number, turnChance: number): void => {
    for (let left = total; left > 0; ) {
      let heading = random.below(4);
      for (let cell = emptyCell(), run = 0; left > 0 && run < length && cells[cell] === EMPTY; run++, left--) {
        cells[cell] = content;
        if (random.chance(turnChance)) heading = (heading + random.pick([1, 3])) % 4;
        cell += STEPS[heading]!;
      }
    }
  };
  lay(WALL, INNER_WALLS * WALL_LENGTH, WALL_LENGTH, 0);
  lay(RESOURCE, RESOURCES, TRAIL_LENGTH, 0.35);
  lay(HAZARD, HAZARDS, 1, 0);
  const map = { cells, start: emptyCell(), heading: random.below(4) };
  return reachableResources(map) === RESOURCES ? map : drawMap(random);
}

function reachableResources({ cells, start }: ForageMap): number {
  const reached = new Set([start]);
  for (const cell of reached) {
    for (const step of STEPS) {
      if (cells[cell + step] === EMPTY || cells[cell + step] === RESOURCE) reached.add(cell + step);
    }
  }
  return [...reached].filter((cell) => cells[cell] === RESOURCE).length;
}
