import type { Random } from '../src/common/random.ts';

const STEPS = 300;
/** Skeletons at step 300 for 50 instructions from three starts: Table 8 of "Mutation Without Variation". */
// biome-ignore format: one start a line
const TABLE_8 = [
  [10, 6, 2, 2, 12, 8, 7, 75, 39, 13, 2, 9, 2, 5, 7, 7, 2, 47, 7, 6, 3, 3, 7, 7, 4, 3, 142, 7, 8, 3, 15, 6, 4, 5, 10, 8, 6, 4, 43, 15, 8, 16, 10, 7, 21, 54, 5, 7, 16, 6],
  [9, 8, 3, 5, 11, 5, 3, 59, 23, 9, 3, 4, 2, 2, 4, 3, 2, 55, 4, 5, 1, 2, 6, 5, 4, 2, 86, 6, 3, 4, 4, 3, 4, 5, 4, 6, 5, 2, 49, 11, 14, 12, 7, 6, 9, 15, 19, 5, 11, 6],
  [17, 10, 5, 5, 18, 12, 12, 85, 37, 17, 5, 12, 7, 6, 7, 10, 4, 48, 8, 5, 3, 5, 6, 8, 12, 6, 168, 13, 20, 6, 27, 8, 5, 13, 9, 12, 4, 6, 47, 9, 9, 13, 4, 9, 8, 28, 8, 14, 10, 7],
];
/** From here up, a curve is near-linear. That is five or six of the fifty, the "small set" of Figure 4. */
const SUSTAINED = 30;
/** The spread of a run's logarithmic rate. With the traps, ends vary by 25 to 50%, about as Table 4 implies. */
const RUN_SPREAD = 0.25;
/** A chain is caught in a cycle for a quarter of its steps, in spells of ten. */
const TRAP = { enter: 1 / 30, leave: 1 / 10, share: 1 / 4 };

/** A simulated operator. No model is involved. */
export interface Simulated {
  /** The skeletons that it finds in 300 steps, on average. */
  readonly worth: number;
  /** One chain: for each step, whether it found a new skeleton. */
  chain(): boolean[];
}

/** Fifty operators in random order, which end as one column of Table 8 and level off as in Figure 4. */
export function simulatedField(random: Random): Simulated[] {
  const between = (low: number, high: number): number => low + (high - low) * random.float();
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - random.float())) * Math.cos(between(0, 2 * Math.PI));
  return random.sample(random.pick(TABLE_8), Infinity).map((worth) => {
    const earlyShare = worth >= SUSTAINED ? between(0, 0.25) : between(0.7, 1);
    // The early rise is 95% over after 50 to 100 steps.
    const decay = between(50, 100) / 3;
    const rate = (step: number): number =>
      (worth - 1) * ((earlyShare * Math.exp(-(step + 0.5) / decay)) / decay + (1 - earlyShare) / STEPS);
    return {
      worth,
      chain() {
        const luck = Math.exp(RUN_SPREAD * normal() - RUN_SPREAD ** 2 / 2) / (1 - TRAP.share);
        let isTrapped = random.chance(TRAP.share);
        return Array.from({ length: STEPS }, (_, step) => {
          isTrapped = isTrapped ? !random.chance(TRAP.leave) : random.chance(TRAP.enter);
          return !isTrapped && random.chance(luck * rate(step));
        });
      },
    };
  });
}
