import { onTestFinished } from 'vitest';
import { Budget, type Caps, type Spend } from '../../src/model/budget.ts';
import { planModels } from '../../src/model/plan.ts';
import { openModels, type PoolOptions } from '../../src/model/pool.ts';
import { type ModelSettings, modelSettingsSchema } from '../../src/model/settings.ts';
import { startProvider } from '../support/provider.ts';

export const KEY = 'sk-test-0123456789abcdefghij';

export const settingsOf = (given: Partial<ModelSettings>) => modelSettingsSchema.parse(given);

export async function serve(respond: Parameters<typeof startProvider>[0]) {
  const server = await startProvider(respond);
  onTestFinished(server.close);
  return server;
}

/** Plans and opens models as a run does. `spent` is the sum of what the budget recorded. */
export async function open(given: Partial<ModelSettings>[], options: Partial<PoolOptions> & { caps?: Caps } = {}) {
  const { models, caps } = await planModels(given.map(settingsOf), options.caps ?? {});
  const spent: Spend = { calls: 0, cost: 0 };
  const budget = new Budget(caps, spent, ({ calls, cost }) => {
    spent.calls += calls;
    spent.cost += cost;
  });
  const notices: string[] = [];
  const run = new AbortController();
  const pool = await openModels(models, {
    concurrency: 4,
    signal: run.signal,
    onNotice: (notice) => notice.type === 'message' && notices.push(notice.text),
    ...options,
  });
  onTestFinished(pool.close);
  const ask = (text = 'Mutate.', more = {}, index = 0) =>
    pool.modelFor(models[index] as ModelSettings, budget)({ text, seed: 7, ...more }, run.signal);
  return { ask, spent, notices, run, pool };
}

/** One compatible model on a server of its own. */
export async function openServed(
  respond: Parameters<typeof startProvider>[0],
  settings: Partial<ModelSettings> = {},
  options: Parameters<typeof open>[1] = {},
) {
  const server = await serve(respond);
  const opened = await open([{ model: 'compatible:m', baseUrl: server.url, ...settings }], options);
  return { ...opened, server, requests: server.requests };
}
