import { InputError } from '../common/errors.ts';
import type { Caps } from './budget.ts';
import { DEFAULT_EMBEDDED_MODEL } from './embedded/default.ts';
import { endpointOf } from './hosted/endpoint.ts';
import { listingOf, priceOf } from './price.ts';
import type { ModelSettings } from './settings.ts';
import { isHosted, parseSpec } from './spec.ts';

export { type Price, priceOf } from './price.ts';

export const DEFAULT_MAX_COST = 5;

interface Planned {
  readonly settings: ModelSettings;
  readonly billing: 'free' | 'priced' | 'unknown';
}

/** Checks and completes a run's models and caps, with no network. Planning its own result changes nothing. */
export async function planModels(
  models: readonly ModelSettings[],
  caps: Caps,
): Promise<{ models: ModelSettings[]; caps: Caps }> {
  const planned = await Promise.all(models.map(planModel));
  if (models.some(({ baseUrl }) => baseUrl) && !models.some(({ model }) => isHosted(parseSpec(model)))) {
    throw new InputError('--base-url was given, but no model that runs on a server. Add --model compatible:NAME.');
  }
  const defaultCost = planned.some(({ billing }) => billing === 'priced') ? DEFAULT_MAX_COST : undefined;
  const maxCost = caps.maxCost ?? defaultCost;
  const unpriced = planned.find(({ billing }) => billing === 'unknown')?.settings.model;
  if (unpriced && (caps.maxCalls === undefined || maxCost !== defaultCost)) {
    throw new InputError(
      `The price of ${unpriced} is unknown, so its cost cannot be capped. Check the model's name, or give ` +
        `--price IN,OUT (US dollars for a million tokens; --fallback-price for a fallback model), or ${maxCost === defaultCost ? '' : 'replace --max-cost with '}--max-calls.`,
    );
  }
  return { models: planned.map(({ settings }) => settings), caps: maxCost === undefined ? caps : { ...caps, maxCost } };
}

async function planModel(given: ModelSettings): Promise<Planned> {
  const spec = parseSpec(given.model);
  const settings = { ...given, model: `${spec.provider}:${spec.name ?? DEFAULT_EMBEDDED_MODEL}` };
  if (!isHosted(spec)) {
    // Unchecked, these could carry a pasted secret into the store.
    delete settings.baseUrl;
    delete settings.apiKeyEnv;
    return { settings, billing: spec.provider === 'custom' && settings.price ? 'priced' : 'free' };
  }
  const { baseUrl, key } = endpointOf(spec, settings);
  if (settings.baseUrl) settings.baseUrl = baseUrl;
  const contextTokens = settings.contextTokens ?? (await listingOf(settings))?.contextTokens;
  if (contextTokens) settings.contextTokens = contextTokens;
  if (await priceOf(settings)) return { settings, billing: 'priced' };
  return { settings, billing: key ? 'unknown' : 'free' };
}
