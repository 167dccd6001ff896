import { cpSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { packagePath } from '../../src/common/package.ts';
import { PYTHON } from './environment.ts';
import { measure, ramify, type Usage } from './measure.ts';

/** A search by full rewrites, as every tool is given it. Each writes to `out` in the folder. */
export interface Search {
  /** The name of a folder in `tasks/`. */
  readonly task: string;
  readonly folder: string;
  readonly description: string;
  readonly url: string;
  readonly model: string;
  readonly iterations: number;
  readonly inFlight: number;
  readonly islands: number;
  /** How many other programs a prompt shows: of the best, and of the rest. */
  readonly shown: readonly [top: number, diverse: number];
  readonly seed?: number;
  readonly temperature?: number;
  readonly maxTokens?: number;
}

export const ISLAND_SIZE = 40;

function layOut({ task, folder }: Search, settings: object = {}): void {
  for (const name of [task, 'shared'])
    cpSync(packagePath('bench', 'peers', 'tasks', name), folder, { recursive: true });
  writeFileSync(join(folder, 'settings.yaml'), stringify(settings));
}

export function runRamify(search: Search, more: object = {}): Promise<Usage> {
  const { folder, description, iterations, islands, seed, temperature, maxTokens, shown } = search;
  layOut(search, {
    ...{ program: 'program.py', evaluator: 'evaluator.py', description, iterations, islands, seed },
    ...{ model: `compatible:${search.model}`, temperature, maxTokens, concurrency: search.inFlight },
    ...{ topPrograms: shown[0], diversePrograms: shown[1], islandSize: ISLAND_SIZE, ...more },
  });
  const flags = ['--base-url', search.url, '--python', PYTHON, '--out', 'out', '--json'];
  return ramify(['evolve', 'settings.yaml', ...flags], { cwd: folder });
}

/** By default its population is as large as ramify's, which makes it far quicker than its own default of 1,000. */
export function runOpenEvolve(search: Search, database: object = {}, more: object = {}): Promise<Usage> {
  const { iterations, islands, seed = 1, temperature, maxTokens, shown } = search;
  layOut(search, {
    max_iterations: iterations,
    random_seed: seed,
    // One checkpoint, at the end.
    checkpoint_interval: iterations,
    log_level: 'WARNING',
    diff_based_evolution: false,
    llm: {
      ...{ api_base: search.url, api_key: 'none', models: [{ name: search.model }] },
      ...{ temperature, max_tokens: maxTokens, timeout: 600, retries: 0 },
    },
    prompt: { system_message: search.description, num_top_programs: shown[0], num_diverse_programs: shown[1] },
    database: { num_islands: islands, population_size: islands * ISLAND_SIZE, random_seed: seed, ...database },
    evaluator: { parallel_evaluations: search.inFlight, cascade_evaluation: false, max_retries: 0 },
    ...more,
  });
  const command = ['program.py', 'evaluator.py', '--config', 'settings.yaml', '--output', 'out'];
  return measure([PYTHON, join(dirname(PYTHON), 'openevolve-run'), ...command], { cwd: search.folder });
}

export function runShinka(search: Search): Promise<Usage> {
  layOut(search);
  // Versions after 0.0.7 would download a price list.
  const env = { SHINKA_PRICING_MODE: 'offline' };
  const script = packagePath('bench', 'peers', 'shinka_run.py');
  return measure([PYTHON, script, JSON.stringify(search)], { cwd: search.folder, env });
}
