import { join } from 'node:path';
import { Random } from '../../src/common/random.ts';
import type { Settings } from '../../src/lineage/run.ts';
import { RULES } from '../../src/operator/explore/gap.ts';

export const FOLDER = process.env.OUT ?? join('runs', 'explore');
export const TABLE_FILE = join(FOLDER, 'pendulum.csv');
/** Nothing was tuned on these. */
const FIRST_SEED = 101;
const SEEDS = 5;
const CONTROL = { model: 'custom:uniform' };

const INSTRUCTIONS = {
  explore: 'Explore: take the program somewhere it has not been.',
  matters: 'Make a small edit that matters to what the program does.',
  rearrange: 'Rearrange the program a little.',
  tiny: 'Make one tiny edit to the program.',
};

/** The energy of a pendulum bob of mass m on a rod of length r, at angle a and speed v. */
export function pendulumTable(): string {
  const random = new Random(FIRST_SEED);
  const rows = Array.from({ length: 200 }, () => {
    const [m, r, a, v] = [3, 2, 3, 5].map((most) => (1 + random.below(10 * most)) / 10) as [
      number,
      number,
      number,
      number,
    ];
    return [m, r, a, v, (0.5 * m * v * v + 9.81 * m * r * (1 - Math.cos(a))).toFixed(3)].join();
  });
  return ['m,r,a,v,energy', ...rows].join('\n');
}

/** The one on which the plain operator had the fewest skeletons after 20 calls. */
const WORST = INSTRUCTIONS.explore;
const REPEATED = { seed: FIRST_SEED, repeats: SEEDS };
const CHAIN = { command: 'chain', ...REPEATED, maxDepth: 4, steps: 100, instruction: WORST };
/** The rules were tuned on replies to the seeds before. */
const EXPLORING = { ...CHAIN, operator: 'explore', seed: FIRST_SEED + 100 };
/** Many calls give no step, so a cap ends such a run. It is for all seeds together, and has some to spare. */
const freely = (calls: number): Settings => ({
  decoding: 'free',
  maxTokens: 32,
  retries: 100,
  maxCalls: (calls + 6) * SEEDS,
});
const ABLATION_CALLS = 30;

/** The calls that each search gets, by task. */
export const CALLS = { regression: 20, forage: 20, code: 20 };
const SEARCH_MODEL = 'local:HuggingFaceTB/SmolLM2-360M-Instruct:Q4_0';
/** Every method selects alike, so that only the operator differs. */
const BREEDING = { population: 6, generations: 100, tournament: 4, elites: 6 };
const TASKS = {
  regression: { data: TABLE_FILE, target: 'energy', concurrency: 1 },
  forage: { example: 'forage' },
  code: { task: join(import.meta.dirname, 'scheduling', 'task.yaml'), retries: 0, islands: 1 },
};

function searches(task: keyof typeof TASKS): [string, Settings[]][] {
  const calls = CALLS[task];
  const isCode = task === 'code';
  const common = { command: 'evolve', ...TASKS[task], model: SEARCH_MODEL };
  const explore = isCode
    ? { operator: 'explore', iterations: 3 * calls, concurrency: 1 }
    : { operator: 'explore', ...BREEDING };
  const methods: Record<string, Settings> = {
    plain: isCode ? { operator: 'llm', iterations: calls, concurrency: 1 } : { method: 'llm-variation', ...BREEDING },
    explore,
    // With as many strands as iterations, every child is made from the start.
    'best-of-n': isCode
      ? { operator: 'llm', iterations: calls, concurrency: calls }
      : { method: 'llm-sample', population: calls, generations: 1 },
    uniform: { ...explore, ...CONTROL },
    'uniform-brood1': { ...explore, ...CONTROL, brood: 1 },
    ...(!isCode && {
      'gp-small': { ...BREEDING, generations: calls / 2, method: 'gp', model: undefined },
      gp: { method: 'gp', model: undefined },
    }),
  };
  const apart = Array.from({ length: SEEDS }, (_, index) => ({ seed: FIRST_SEED + index, maxCalls: calls }));
  // Foraging prompts begin alike, which a shared store reads once. Its cap is for all seeds, so it has some to spare.
  const together = [{ ...REPEATED, maxCalls: SEEDS * (calls + 8) }];
  return Object.entries(methods).map(([method, options]) => [
    `${task}-${method}`,
    (task === 'forage' && !method.startsWith('uniform') ? together : apart).map((seed) => ({
      ...common,
      ...options,
      ...seed,
    })),
  ]);
}

/** For each row of the tables, the options of its stores. */
export const CELLS: Readonly<Record<string, readonly Settings[]>> = {
  'chain-plain': [{ ...CHAIN, seed: 1, instruction: undefined, instructions: Object.values(INSTRUCTIONS) }],
  'chain-explore': [
    {
      ...EXPLORING,
      repeats: undefined,
      steps: undefined,
      seed: undefined,
      cells: [
        { steps: 300, seed: EXPLORING.seed },
        { steps: 100, seed: EXPLORING.seed + 1, repeats: SEEDS - 1 },
      ],
    },
  ],
  'chain-plain-free': [{ ...CHAIN, decoding: 'free', maxTokens: 128, retries: 100, maxCalls: 115 * SEEDS }],
  'chain-explore-free': [{ ...EXPLORING, ...freely(100) }],
  'chain-gap-alone': [{ ...EXPLORING, steps: ABLATION_CALLS, without: RULES }],
  'chain-no-sparing-free': [{ ...EXPLORING, ...freely(ABLATION_CALLS), without: ['sparing'] }],
  'chain-no-moving-free': [{ ...EXPLORING, ...freely(ABLATION_CALLS), without: ['moving'] }],
  'chain-subtree': [{ ...CHAIN, operator: 'subtree', steps: 300, repeats: 30 }],
  'chain-uniform': [{ ...EXPLORING, ...CONTROL, steps: 300 }],
  'chain-uniform-gap-alone': [{ ...EXPLORING, ...CONTROL, steps: 300, without: RULES }],
  ...Object.fromEntries(
    RULES.map((rule) => [
      `chain-uniform-${rule}-alone`,
      [{ ...EXPLORING, ...CONTROL, without: RULES.filter((other) => other !== rule) }],
    ]),
  ),
  ...Object.fromEntries((['regression', 'forage', 'code'] as const).flatMap(searches)),
};
