import { type EvolveOptions, planEvolution } from '../run/evolve/plan.ts';
import type { Hooks } from '../run/hooks.ts';
import { startRuns } from '../run/session.ts';
import { publish, type Result } from './result.ts';

/**
 * Searches for a better formula, controller or program.
 *
 * @example
 * const { runs } = await evolve({ data: 'pendulum.csv', target: 'period' });
 */
export async function evolve(options: EvolveOptions, hooks: Hooks = {}): Promise<Result> {
  return publish(await startRuns(await planEvolution(options, hooks), hooks));
}
