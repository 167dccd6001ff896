import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../../src/common/package.ts';
import { Random } from '../../../src/common/random.ts';
import { readRuns } from '../../../src/store/reader.ts';
import { measure, ramify } from '../measure.ts';
import type { Bench, Line, Row } from '../row.ts';

/** Formulas of `+ - * /`, three variables and random constants, with no fitting, simplifying or parsimony. */
const SETTINGS = {
  population: 1000,
  generations: 30,
  tournament: 4,
  initialDepth: 4,
  maxDepth: 8,
  crossoverRate: 0.9,
  mutationRate: 0.15,
};
const PLAIN = ['--functions', '/', '--parsimony', 0, '--no-fit-constants', '--no-simplify'];
/** ramify trains on this share of a table. */
const TRAINING_SHARE = 0.56;

interface Outcome {
  /** Of the search alone. */
  readonly seconds: number;
  readonly processSeconds: number;
  /** ramify and DEAP count each distinct formula once. Operon keeps no cache, and counts all. */
  readonly evaluations: number;
  /** The mean size of those formulas; for Operon, of its last population. */
  readonly nodes: number;
}

function tableOf(trainingRows: number): string {
  const random = new Random(0);
  const rows = Array.from({ length: Math.ceil(trainingRows / TRAINING_SHARE) + 2 }, () => {
    const [a, b, c] = [0, 0, 0].map(() => 6 * random.float() - 3) as [number, number, number];
    return [a, b, c, a * a * b - (2.5 * c) / (1 + b * b) + Math.sin(a * c)];
  });
  return ['x0,x1,x2,y', ...rows].join('\n');
}

async function linesFor(trainingRows: number, { folder, python, sideBySide }: Bench): Promise<Line[]> {
  const table = join(folder(), 'table.csv');
  writeFileSync(table, tableOf(trainingRows));
  // Each round has another seed.
  const seeded =
    (run: (settings: object) => Promise<Outcome>, seed = 0) =>
    () =>
      run({ ...SETTINGS, trainingRows, seed: ++seed });
  const peer = (script: string) =>
    seeded(async (settings) => {
      const command = [python, packagePath('bench', 'peers', 'gp', script), table, JSON.stringify(settings)];
      const { stdout, seconds } = await measure(command, { env: { OPENBLAS_NUM_THREADS: '1' } });
      return { ...JSON.parse(stdout), processSeconds: seconds };
    });
  const outcomes = await sideBySide({
    ramify: seeded(async (settings) => {
      const out = join(folder(), 'run');
      const flags = Object.entries(settings).flatMap(([name, value]) => [
        `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
        value,
      ]);
      const usage = await ramify(['evolve', table, '--target', 'y', ...PLAIN, ...flags, '--out', out]);
      const { seconds, evaluations, candidates } = readRuns(out)[0]!;
      const sizes = new Map(
        candidates.flatMap(({ program, evaluation }) => (evaluation ? [[program.text, program.size]] : [])),
      );
      const nodes = [...sizes.values()].reduce((sum, size) => sum + size, 0) / sizes.size;
      return { seconds, processSeconds: usage.seconds, evaluations, nodes };
    }),
    DEAP: peer('with_deap.py'),
    Operon: peer('with_operon.py'),
  });
  for (const [name, rounds] of Object.entries(outcomes))
    console.error(`  ${name}: formulas of ${rounds.map(({ nodes }) => nodes.toFixed(0)).join(', ')} nodes`);

  const line = (against: 'DEAP' | 'Operon', time: 'seconds' | 'processSeconds'): Line => {
    const rates = (rounds: Outcome[]): number[] => rounds.map((outcome) => outcome.evaluations / outcome[time]);
    const part = time === 'seconds' ? 'the search with its store' : 'the whole process with its report';
    return {
      job: `Classical GP on ${trainingRows.toLocaleString('en-US')} rows, ${part}`,
      unit: 'evaluations/s',
      ours: rates(outcomes.ramify),
      against,
      theirs: rates(outcomes[against]),
      isMoreBetter: true,
      target: against === 'DEAP' && time === 'seconds' ? 10 : undefined,
    };
  };
  return (['seconds', 'processSeconds'] as const).flatMap((time) => [line('DEAP', time), line('Operon', time)]);
}

export default {
  peers: ['deap', 'numpy', 'pyoperon', 'scikit-learn'],
  run: async (bench) => [...(await linesFor(121, bench)), ...(await linesFor(10_000, bench))],
} satisfies Row;
