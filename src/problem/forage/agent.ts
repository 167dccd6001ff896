import type { ForageTrace } from '../../lineage/forage-trace.ts';
import { EMPTY, type ForageMap, HAZARD, RESOURCE, RESOURCES, SIDE, STEPS, WALL } from './map.ts';

export const MAX_ACTIONS = 200;

/** The agent and what is left of its map. One is used for walk after walk, so that scoring allocates nothing. */
export class Agent {
  readonly #cells = new Uint8Array(SIDE * SIDE);
  /** The clock at which a pass of the program last began in each pose. */
  readonly #passBegan = new Float64Array(4 * SIDE * SIDE);
  #mapChanged = 0;
  #cell = 0;
  #heading = 0;
  #poses: number[] | undefined;
  /** Rises with each action and each walk. While it stands still, nothing has changed. */
  clock = 0;
  /** What lies forward, to the left and to the right, in two bits each from the lowest. */
  view = 0;
  actions = 0;
  collected = 0;
  ending: ForageTrace['ending'] | undefined;

  /**
   * Runs the program again and again until the walk ends. `poses` receives 4 × cell + heading, at the start and after
   * each action. A walk that has begun to go in circles is not run further, as it can collect nothing more.
   */
  walk(map: ForageMap, program: (agent: Agent) => void, poses?: number[]): void {
    this.#cells.set(map.cells);
    this.#cell = map.start;
    this.#heading = map.heading;
    this.#poses = poses;
    this.actions = 0;
    this.collected = 0;
    this.ending = undefined;
    this.#mapChanged = ++this.clock;
    this.#look();
    while (this.ending === undefined) {
      const { clock } = this;
      const pose = 4 * this.#cell + this.#heading;
      if (this.#passBegan[pose]! >= this.#mapChanged) this.#circle(clock - this.#passBegan[pose]!);
      else program(this);
      this.#passBegan[pose] = clock;
      if (this.clock === clock) this.ending ??= 'idle';
    }
  }

  /** Clockwise, by quarters. */
  turn(quarters: number): void {
    this.#heading = (this.#heading + quarters) & 3;
    this.#spendAction();
  }

  move(): void {
    const ahead = this.view & 3;
    if (ahead !== WALL) this.#cell += STEPS[this.#heading]!;
    if (ahead === HAZARD) this.ending = 'hazard';
    if (ahead === RESOURCE) {
      this.#cells[this.#cell] = EMPTY;
      this.#mapChanged = this.clock + 1;
      if (++this.collected === RESOURCES) this.ending = 'cleared';
    }
    this.#spendAction();
  }

  /** Repeats the last `period` actions until the time is up. */
  #circle(period: number): void {
    const poses = this.#poses;
    if (poses) for (; this.actions < MAX_ACTIONS; this.actions++) poses.push(poses[poses.length - period]!);
    this.ending = 'time';
  }

  #spendAction(): void {
    this.clock++;
    if (++this.actions === MAX_ACTIONS) this.ending ??= 'time';
    this.#look();
  }

  #look(): void {
    const cells = this.#cells;
    const cell = this.#cell;
    const right = STEPS[(this.#heading + 1) & 3]!;
    this.view = cells[cell + STEPS[this.#heading]!]! | (cells[cell - right]! << 2) | (cells[cell + right]! << 4);
    this.#poses?.push(4 * cell + this.#heading);
  }
}
