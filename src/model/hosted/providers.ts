import type { OpenAIProvider } from '@ai-sdk/openai';
import type { ModelSettings } from '../settings.ts';
import type { HostedProvider } from '../spec.ts';

export type SdkModel = ReturnType<OpenAIProvider['chat']>;
export type SdkOptions = Parameters<SdkModel['doGenerate']>[0];

/** A provider's model, with the options that put our settings in its own terms. */
export interface Dialect {
  readonly model: SdkModel;
  readonly options: Pick<SdkOptions, 'maxOutputTokens' | 'providerOptions'>;
  /** Tokens for thinking that come on top of `maxTokens`. */
  readonly thinkingBudget?: number;
}

/** The SDK gets an empty key and an explicit address, so it reads neither from the environment. */
export interface Connection {
  readonly baseURL: string;
  readonly apiKey: '';
  readonly fetch: typeof fetch;
}

/** For models that take a number of tokens in place of a level. 1024 is Anthropic's least, 24576 Gemini Flash's most. */
const THINKING_BUDGETS = { none: 0, minimal: 1024, low: 2048, medium: 8192, high: 16_384, xhigh: 24_576 };
const RESPONSES_API_ONLY = /-(codex|pro|deep-research)\b|^codex-/;
const CLAUDE_WITH_BUDGET = /claude-(3|4-|\w+-4(-[015]\b|-\d{8}|$))/;

export const DIALECTS: Record<
  HostedProvider,
  (name: string, settings: ModelSettings, connection: Connection) => Promise<Dialect>
> = {
  async openai(name, { maxTokens, reasoningEffort }, connection) {
    const provider = (await import('@ai-sdk/openai')).createOpenAI(connection);
    const needsResponses = RESPONSES_API_ONLY.test(name);
    // Unlike chat completions, the Responses API keeps each exchange unless told not to.
    const openai = { reasoningEffort, store: needsResponses ? false : undefined };
    return {
      model: needsResponses ? provider.responses(name) : provider.chat(name),
      options: { maxOutputTokens: maxTokens, providerOptions: { openai } },
    };
  },

  async anthropic(name, { maxTokens, reasoningEffort: effort }, connection) {
    const model = (await import('@ai-sdk/anthropic')).createAnthropic(connection)(name);
    const thinkingBudget = effort && CLAUDE_WITH_BUDGET.test(name) ? THINKING_BUDGETS[effort] : 0;
    const level = effort === 'minimal' ? 'low' : effort === 'xhigh' && name.includes('-4-6') ? 'max' : effort;
    // The SDK adds the budget to max_tokens, and leaves out the temperature, which thinking forbids.
    const anthropic =
      effort === 'none'
        ? { thinking: { type: 'disabled' } }
        : thinkingBudget
          ? { thinking: { type: 'enabled', budgetTokens: thinkingBudget } }
          : { thinking: { type: 'adaptive' }, effort: level };
    return { model, thinkingBudget, options: { maxOutputTokens: maxTokens, providerOptions: effort && { anthropic } } };
  },

  async google(name, { maxTokens, reasoningEffort: effort }, connection) {
    const model = (await import('@ai-sdk/google')).createGoogleGenerativeAI(connection)(name);
    const takesBudget = name.includes('gemini-2');
    const thinkingBudget = effort && takesBudget ? THINKING_BUDGETS[effort] : 0;
    const thinkingConfig = takesBudget ? { thinkingBudget } : { thinkingLevel: effort === 'none' ? 'minimal' : effort };
    return {
      model,
      thinkingBudget,
      options: {
        maxOutputTokens: maxTokens + thinkingBudget,
        providerOptions: effort && { google: { thinkingConfig } },
      },
    };
  },

  async compatible(name, { maxTokens, reasoningEffort }, connection) {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    return {
      model: createOpenAICompatible({ ...connection, name: 'compatible', supportsStructuredOutputs: true })(name),
      options: { maxOutputTokens: maxTokens, providerOptions: reasoningEffort && { compatible: { reasoningEffort } } },
    };
  },
};
