import type { PoolOptions } from '../../model/pool.ts';
import type { ModelSettings } from '../../model/settings.ts';
import type { IslandsPlan } from '../islands/plan.ts';
import type { PlannedRun } from '../job.ts';
import type { SharedWorkplace } from '../workplace.ts';
import { Dispatcher } from './dispatcher.ts';
import { queuedModels, travels } from './queued-models.ts';

/** Connects a store's runs to the queue that the hooks name, and says what will not go to its workers. */
export async function joinQueue(
  workplace: SharedWorkplace,
  runs: readonly PlannedRun[],
  models: readonly ModelSettings[],
  signal: AbortSignal,
): Promise<Pick<PoolOptions, 'elsewhere' | 'demand'>> {
  const { queue, grants = {}, onNotice } = workplace.hooks;
  const tell = (text: string): void => onNotice?.({ type: 'message', text });
  const dispatcher = await Dispatcher.open(String(queue), { signal, tell });
  workplace.dispatcher = dispatcher;
  const ofCode = runs.flatMap(({ plan }) => (plan.job === 'islands' ? [plan as IslandsPlan] : []));
  if (ofCode.length === 0 && !models.some((settings) => travels(settings, models)))
    tell('All of this runs on this machine: workers take only evaluations of code, and calls that need no key.');
  if (Object.values(grants).some(Boolean) || ofCode.some(({ evaluator }) => evaluator.python))
    tell('Workers use their own --python and sandbox flags. Give those to "ramify worker".');
  return {
    elsewhere: queuedModels(dispatcher, models),
    demand: () => (ofCode.length > 0 ? dispatcher.evaluationPlaces : 0),
  };
}
