// How often `gp`, with a table's defaults, finds a formula exactly.
// Usage: npx tsx bench/recovery.ts polynomials|nguyen [RUNS] [FIRST SEED]
import { Random } from '../src/common/random.ts';
import type { Hooks } from '../src/index.ts';
import { restoreLanguage } from '../src/language/load.ts';
import type { TypedLanguage } from '../src/language/typed/tree.ts';
import type { EvolutionNotes } from '../src/lineage/notes.ts';
import { predict } from '../src/problem/regression/results.ts';
import { cpuSeconds, search } from './support.ts';

interface Target {
  readonly name: string;
  readonly variables: readonly string[];
  readonly range: readonly [number, number];
  readonly rows: number;
  value(...inputs: number[]): number;
}

const { sin, cos, log, sqrt } = Math;
const powers = (x: number, top: number): number => (top === 0 ? 0 : x ** top + powers(x, top - 1));
const FORMULAS: [low: number, high: number, value: (x: number, y: number) => number][] = [
  [-1, 1, (x) => powers(x, 3)],
  [-1, 1, (x) => powers(x, 4)],
  [-1, 1, (x) => powers(x, 5)],
  [-1, 1, (x) => powers(x, 6)],
  [-1, 1, (x) => sin(x * x) * cos(x) - 1],
  [-1, 1, (x) => sin(x) + sin(x + x * x)],
  [0, 2, (x) => log(x + 1) + log(x * x + 1)],
  [0, 4, (x) => sqrt(x)],
  [0, 1, (x, y) => sin(x) + sin(y * y)],
  [0, 1, (x, y) => 2 * sin(x) * cos(y)],
  [0, 1, (x, y) => x ** y],
  [0, 1, (x, y) => x ** 4 - x ** 3 + (y * y) / 2 - y],
];

/** 37 rows leave the benchmark's usual 20 for training. */
const NGUYEN = FORMULAS.map(([low, high, value], index): Target => {
  const variables = ['x', 'y'].slice(0, value.length);
  return { name: `Nguyen-${index + 1}`, variables, range: [low, high], rows: 37, value };
});

/** Three unlike terms of degree 1 to 4, with coefficients from 0.5 to 5 of either sign. */
function polynomial(random: Random): Target {
  const variables = ['x', 'y', 'z'];
  const terms = new Map<string, { coefficient: number; factors: number[] }>();
  while (terms.size < 3) {
    const factors = Array.from({ length: 1 + random.below(4) }, () => random.below(3)).sort();
    const coefficient = (random.pick([-1, 1]) * (5 + random.below(46))) / 10;
    terms.set(factors.map((index) => variables[index]).join('*'), { coefficient, factors });
  }
  if (new Set([...terms.values()].flatMap(({ factors }) => factors)).size < 3) return polynomial(random);
  return {
    name: [...terms].map(([product, { coefficient }]) => `${coefficient}*${product}`).join(' + '),
    variables,
    range: [-3, 3],
    rows: 200,
    value: (...inputs) =>
      [...terms.values()].reduce(
        (sum, { coefficient, factors }) => sum + factors.reduce((product, at) => product * inputs[at]!, coefficient),
        0,
      ),
  };
}

/** The best formula must agree with the target to nine digits, on 1,000 new points from a range twice as wide. */
async function isRecovered({ variables, range: [low, high], rows, value }: Target, seed: number): Promise<boolean> {
  const random = new Random(seed, 1);
  const points = (count: number, scale: number): number[][] =>
    Array.from({ length: count }, () => variables.map(() => scale * (low + (high - low) * random.float())));
  const table = [[...variables, 'f'], ...points(rows, 1).map((point) => [...point, value(...point)])].join('\n');
  // No error is below 0, so the remaining generations would only cost time.
  const exact = new AbortController();
  const hooks: Hooks = { signal: exact.signal, onProgress: ({ best }) => best === 0 && exact.abort() };
  const run = await search({ target: 'f', population: 500, generations: 30, seed }, table, hooks);
  const language = (await restoreLanguage(run.language)) as TypedLanguage;
  const best = language.parse((run.notes as EvolutionNotes).best!.program);
  const fresh = points(1000, 2);
  const columns = variables.map((_, column) => Float64Array.from(fresh, (point) => point[column]!));
  const target = Float64Array.from(fresh, (point) => value(...point));
  const isClose = (found: number, row: number): boolean =>
    Math.abs(found - target[row]!) <= 1e-9 * Math.max(1, Math.abs(target[row]!));
  return best.ok && predict(language, best.value, { variables, columns, target }).every(isClose);
}

const [suite, runs = '10', first = '1'] = process.argv.slice(2);
const seeds = Array.from({ length: Number(runs) }, (_, index) => Number(first) + index);
const trials: [Target, number[]][] =
  suite === 'nguyen'
    ? NGUYEN.map((target) => [target, seeds])
    : seeds.map((seed) => [polynomial(new Random(seed, 2)), [seed]]);
let [found, tried] = [0, 0];
for (const [target, ownSeeds] of trials) {
  const before = found;
  for (const seed of ownSeeds) found += Number(await isRecovered(target, seed));
  tried += ownSeeds.length;
  console.log(`${found - before}/${ownSeeds.length}  ${target.name}`);
}
console.log(`Recovered ${found} of ${tried}, in ${(cpuSeconds() / tried).toFixed(1)} s of CPU a run.`);
