import { type ChainOptions, planChain } from '../run/chain/plan.ts';
import type { Hooks } from '../run/hooks.ts';
import { startRuns } from '../run/session.ts';
import { publish, type Result } from './result.ts';

/**
 * Mutates a program again and again with no selection, and measures how far the operator explores.
 *
 * @example
 * const { verdict } = await chain({ model: 'openai:gpt-5-mini', steps: 100 });
 */
export async function chain(options: ChainOptions = {}, hooks: Hooks = {}): Promise<Result> {
  return publish(await startRuns(await planChain(options), hooks));
}
