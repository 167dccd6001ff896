import type { Prompt, Reply } from '../../lineage/call.ts';
import { FailedTry } from '../errors.ts';
import type { Usage } from '../price.ts';
import type { SdkModel } from './providers.ts';

export type SdkResult = Awaited<ReturnType<SdkModel['doGenerate']>>;

/** Code and prose have 3 to 5. */
const MOST_CHARACTERS_A_TOKEN = 6;

/** The parts of a response that the SDK does not pass on. */
interface RawResponse {
  readonly modelVersion?: string;
  readonly usage?: {
    readonly total_tokens?: number;
    readonly cost?: unknown;
    readonly is_byok?: boolean;
    readonly cost_details?: { readonly upstream_inference_cost?: unknown };
  };
}

/** The fields of all four request formats that bear on sampling. */
interface RawRequest {
  readonly generationConfig?: RawRequest;
  readonly temperature?: number;
  readonly max_tokens?: number;
  readonly max_completion_tokens?: number;
  readonly max_output_tokens?: number;
  readonly maxOutputTokens?: number;
  readonly reasoning_effort?: string;
  readonly reasoning?: { readonly effort?: string };
  readonly thinking?: { readonly type?: string; readonly budget_tokens?: number };
  readonly thinkingConfig?: { readonly thinkingLevel?: string; readonly thinkingBudget?: number };
  readonly output_config?: { readonly effort?: string; readonly format?: unknown };
  readonly text?: { readonly format?: unknown };
  readonly response_format?: unknown;
  readonly responseMimeType?: unknown;
  readonly tools?: unknown;
}

/** Reads the settings back from the request's body, since the SDK drops or clamps what a model does not take. */
export function sentIn(requestBody: unknown): Reply['sent'] {
  const request = (typeof requestBody === 'string' ? JSON.parse(requestBody) : requestBody) as RawRequest;
  const body = request.generationConfig ?? request;
  const format = body.response_format ?? body.text?.format ?? body.output_config?.format ?? body.responseMimeType;
  const sent = {
    temperature: body.temperature,
    maxTokens: body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? body.maxOutputTokens,
    reasoningEffort:
      body.reasoning_effort ??
      body.reasoning?.effort ??
      body.output_config?.effort ??
      body.thinkingConfig?.thinkingLevel,
    thinking: body.thinking?.type,
    thinkingBudget: body.thinking?.budget_tokens ?? body.thinkingConfig?.thinkingBudget,
    structuredOutput: format || body.tools ? true : undefined,
  };
  return Object.fromEntries(Object.entries(sent).filter(([, value]) => value !== undefined)) as Reply['sent'];
}

export function textOf({ content }: SdkResult): string {
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

/** How OpenRouter, Mistral, vLLM and DeepSeek mark a reply that they broke off, under status 200. */
const BROKEN_OFF = /^(error|abort(ed)?|insufficient_system_resource)$/;

/** Throws FailedTry where the text ends for a fault of the server's, as it may be half a program. */
export function finishOf({ finishReason: { unified, raw = '' } }: SdkResult): Reply['finish'] {
  if (BROKEN_OFF.test(raw)) throw new FailedTry('lost', `The server broke off its reply (${raw}).`);
  // Mistral's word for a reply that has filled the context.
  if (raw === 'model_length') return 'length';
  return unified === 'length' ? 'length' : unified === 'content-filter' ? 'refusal' : 'stop';
}

export function versionOf({ response }: SdkResult): string | undefined {
  return response?.modelId ?? (response?.body as RawResponse | undefined)?.modelVersion;
}

/** Undefined where the server did not count: no prompt has zero tokens, and no text has either. */
export function usageOf(result: SdkResult): Usage | undefined {
  const { total: input, cacheRead, cacheWrite } = result.usage.inputTokens;
  if (!input) return undefined;
  // Some compatible servers count reasoning tokens in the total alone.
  const total = (result.response?.body as RawResponse | undefined)?.usage?.total_tokens ?? 0;
  const output = Math.max(result.usage.outputTokens.total ?? 0, total - input);
  return output === 0 && textOf(result) ? undefined : { input, output, cacheRead, cacheWrite };
}

/** OpenRouter's charge in US dollars, which depends on the host that it picked for this call. */
export function chargeOf({ response }: SdkResult): number | undefined {
  const { cost, is_byok, cost_details } = (response?.body as RawResponse | undefined)?.usage ?? {};
  // With a user's own key for that host, `cost` is only OpenRouter's fee, and the host bills the rest.
  const rest = is_byok ? cost_details?.upstream_inference_cost : 0;
  return typeof cost === 'number' && typeof rest === 'number' && cost + rest > 0 ? cost + rest : undefined;
}

/** Ollama drops the start of a prompt that is too long, and keeps half a context. Only the count of tokens shows it. */
export function seemsCut({ text, system = '' }: Prompt, { input }: Usage): boolean {
  return input > 1000 && text.length + system.length > MOST_CHARACTERS_A_TOKEN * input;
}
