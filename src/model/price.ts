import type { Tokens } from '../lineage/call.ts';
import type { ModelSettings } from './settings.ts';
import { isHosted, parseSpec } from './spec.ts';

/** `input` includes the cached tokens, and `output` the reasoning tokens. */
export interface Usage extends Tokens {
  readonly cacheRead?: number;
  readonly cacheWrite?: number;
}

/** US dollars for one call. */
export type Price = (usage: Usage) => number;

/** The user's price, or else the listed one. Null where neither is known, which is not the same as free. */
export async function priceOf(settings: ModelSettings): Promise<Price | null> {
  if (parseSpec(settings.model).provider === 'local') return () => 0;
  if (!settings.price) return (await listingOf(settings))?.price ?? null;
  const [perInput, perOutput] = settings.price;
  return ({ input, output }) => (input * perInput + output * perOutput) / 1e6;
}

/** What the bundled price list knows of a model. A compatible server is looked up by its address. */
export async function listingOf(
  settings: ModelSettings,
): Promise<{ price: Price; contextTokens: number | undefined } | undefined> {
  const spec = parseSpec(settings.model);
  if (!isHosted(spec)) return undefined;
  const isByAddress = spec.provider === 'compatible';
  if (isByAddress && !settings.baseUrl?.startsWith('https:')) return undefined;
  const { calcPrice } = await import('@pydantic/genai-prices');
  const where = isByAddress ? { providerApiUrl: settings.baseUrl } : { providerId: spec.provider };
  const found = calcPrice({}, spec.name.replace(/^models\//, ''), where);
  if (!found) return undefined;
  // A list of one model spares each call the search.
  const provider = { ...found.provider, models: [{ ...found.model, match: { equals: 'it' } }] };
  return {
    contextTokens: found.model.context_window,
    price: ({ input, output, cacheRead = 0, cacheWrite = 0 }) => {
      const usage = {
        input_tokens: Math.max(input, cacheRead + cacheWrite),
        output_tokens: output,
        cache_read_tokens: cacheRead,
        cache_write_tokens: cacheWrite,
      };
      return (calcPrice(usage, 'it', { provider }) as typeof found).total_price;
    },
  };
}
