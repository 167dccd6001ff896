// The race against an equal split, on simulated operators. Run: npx tsx bench/race.ts [FIRST_SEED] [TRIALS]
// The race's settings were tuned on seeds 0 to 499. The equal split is tuned on the very seeds that are reported.
import { Random } from '../src/common/random.ts';
import { DEFAULT_RACE_STEPS, roundsOf, standingsOf } from '../src/search/race.ts';
import { simulatedField } from './race-operators.ts';

const [firstSeed = 10_000, count = 2000] = process.argv.slice(2).map(Number);
const TARGET = 0.9;
const MOST_REPEATS = 3;

const trials = Array.from({ length: count }, (_, index) => {
  const field = simulatedField(new Random(firstSeed + index));
  const third = field.map(({ worth }) => worth).sort((a, b) => b - a)[2]!;
  return field.map(({ worth, chain }) => ({
    isTopThree: worth >= third,
    chains: Array.from({ length: MOST_REPEATS }, () => Uint8Array.from(chain(), Number)),
  }));
});

function race(steps: number): { calls: number; success: number } {
  let calls = 0;
  const hits = trials.filter((field) => {
    const entrants = field.map(({ chains }) => ({ chains: [Array.from(chains[0]!.subarray(0, steps), Boolean)] }));
    const { places } = standingsOf(entrants, roundsOf(field.length, steps));
    calls = places.reduce((sum, place) => sum + place.steps, 0);
    return field[places[0]!.entrant]!.isTopThree;
  });
  return { calls, success: hits.length / count };
}

/** The best that an equal split does with so many steps for each entrant, over its repeats and ways to score. */
function equalSplit(stepsEach: number): { calls: number; success: number; repeats: number; power: number } {
  const results = [1, 2, 3].flatMap((repeats) =>
    [0, 0.5, 1, 1.5, 2, 3].map((power) => {
      const weights = Array.from({ length: Math.floor(stepsEach / repeats) }, (_, step) => (step + 1) ** power);
      const hits = trials.filter((field) => {
        const scores = field.map(({ chains }) =>
          chains.slice(0, repeats).reduce((all, finds) => weights.reduce((sum, w, at) => sum + w * finds[at]!, all), 0),
        );
        return field[scores.indexOf(Math.max(...scores))]!.isTopThree;
      });
      return { calls: 50 * stepsEach, success: hits.length / count, repeats, power };
    }),
  );
  return results.sort((a, b) => b.success - a.success)[0]!;
}

console.log(`Simulated operators, ${count} trials from seed ${firstSeed}. Success: one of the true best three wins.`);
for (const steps of new Set([100, 120, DEFAULT_RACE_STEPS, 200])) console.log(`race, --steps ${steps}`, race(steps));
console.log('equal split, at the calls of the race', equalSplit(Math.round(race(DEFAULT_RACE_STEPS).calls / 50)));
for (let stepsEach = 54, success = 0; success < TARGET + 0.02; stepsEach += 2) {
  const result = equalSplit(stepsEach);
  console.log('equal split', result);
  ({ success } = result);
}
