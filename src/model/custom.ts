import { once } from 'node:events';
import { messageOf } from '../common/errors.ts';
import type { Prompt, Reply } from '../lineage/call.ts';
import { ModelError } from './errors.ts';
import { priceOf } from './price.ts';
import type { ModelSettings } from './settings.ts';
import { mostInputTokens, type Source } from './source.ts';

/** A library user's own model. It is called once for each try, and what it throws ends the run. */
export type CustomModel = (
  prompt: Prompt,
  signal: AbortSignal,
) => Promise<string | (Partial<Reply> & { text: string })>;

export async function customSource(name: string, model: CustomModel, settings: ModelSettings): Promise<Source> {
  const price = await priceOf(settings);
  const mostTokens = (prompt: Prompt): Reply['tokens'] => ({
    input: mostInputTokens(prompt),
    output: settings.maxTokens,
  });
  return {
    endpoint: settings.model,
    worstCost: (prompt) => price?.(mostTokens(prompt)) ?? 0,
    async send(prompt, signal) {
      const started = performance.now();
      let answer: Awaited<ReturnType<CustomModel>>;
      try {
        const asked = model({ ...prompt, temperature: prompt.temperature ?? settings.temperature }, signal);
        // The time cap must hold even if the function ignores its signal.
        answer = await Promise.race([asked, once(signal, 'abort').then(() => Promise.reject(signal.reason))]);
      } catch (cause) {
        throw Object.assign(new ModelError('unavailable', `${settings.model} failed: ${messageOf(cause)}`), { cause });
      }
      const given = typeof answer === 'string' ? { text: answer } : answer;
      if (typeof given?.text !== 'string') {
        throw new ModelError('rejected', `${settings.model} must return a string, or an object with a text.`);
      }
      const cost = given.cost ?? price?.(given.tokens ?? mostTokens(prompt)) ?? null;
      if (cost !== null && !(Number.isFinite(cost) && cost >= 0)) {
        throw new ModelError('rejected', `${settings.model} gave tokens or a cost that come to ${cost} dollars.`);
      }
      return {
        text: given.text,
        finish: given.finish ?? 'stop',
        version: given.version ?? name,
        tokens: given.tokens ?? { input: 0, output: 0 },
        cost,
        seconds: given.seconds ?? (performance.now() - started) / 1000,
        sent: given.sent ?? {},
      };
    },
  };
}
