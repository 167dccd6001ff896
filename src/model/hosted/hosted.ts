import type { Prompt, Reply } from '../../lineage/call.ts';
import { FailedTry, ModelError } from '../errors.ts';
import { priceOf } from '../price.ts';
import type { ModelSettings } from '../settings.ts';
import { mostInputTokens, type Source } from '../source.ts';
import type { HostedSpec } from '../spec.ts';
import { endpointOf } from './endpoint.ts';
import { DIALECTS } from './providers.ts';
import { chargeOf, finishOf, type SdkResult, seemsCut, sentIn, textOf, usageOf, versionOf } from './reading.ts';
import { Declined, openTransport } from './transport.ts';

const DEFAULT_CALL_TIMEOUT = 600;
const ALL_REASONING = 'Reasoning used up the token limit. Raise --max-tokens or lower --reasoning-effort.';
const PROMPT_CUT =
  'The server counts so few tokens that it seems to cut long prompts short. Give it a larger context ' +
  '(OLLAMA_CONTEXT_LENGTH for Ollama), and name that size with --context-tokens.';

/** A model on a server. A try that fails throws FailedTry. */
export async function openHosted(
  spec: HostedSpec,
  settings: ModelSettings,
  tell: (text: string) => void,
): Promise<Source & { close(): Promise<void> }> {
  const endpoint = endpointOf(spec, settings);
  const price = await priceOf(settings);
  const { fetch, redact, close } = openTransport(endpoint);
  const connection = { baseURL: endpoint.baseUrl, apiKey: '', fetch } as const;
  const { model, options, thinkingBudget = 0 } = await DIALECTS[spec.provider](spec.name, settings, connection);
  const timeout = settings.callTimeout ?? DEFAULT_CALL_TIMEOUT;
  const statesCharge = !settings.price && new URL(endpoint.baseUrl).hostname === 'openrouter.ai';
  const told = new Set<string>();
  let takesSchema = true;
  let hasAnswered = false;

  const worstCost = (prompt: Prompt): number =>
    price?.({ input: mostInputTokens(prompt), output: settings.maxTokens + thinkingBudget }) ?? 0;

  function tellOnce(text: string): void {
    if (!told.has(text)) tell(`${settings.model}: ${text}`);
    told.add(text);
  }

  async function generate(prompt: Prompt, abortSignal: AbortSignal): Promise<SdkResult> {
    const { text, system, temperature = settings.temperature } = prompt;
    const schema = takesSchema ? prompt.schema : undefined;
    try {
      return await model.doGenerate({
        ...options,
        prompt: [
          ...(system ? [{ role: 'system', content: system } as const] : []),
          { role: 'user', content: [{ type: 'text', text }] },
        ],
        temperature,
        responseFormat: schema && { type: 'json', schema },
        abortSignal,
      });
    } catch (error) {
      if (!schema || !mayBeAboutSchema(error)) throw error;
      const result = await generate({ ...prompt, schema: undefined }, abortSignal);
      takesSchema = false;
      tellOnce('The server does not take structured output, so it is asked for plain text.');
      return result;
    }
  }

  function read(result: SdkResult, prompt: Prompt): Omit<Reply, 'seconds'> {
    hasAnswered = true;
    const usage = usageOf(result);
    const sent = sentIn(result.request?.body);
    const finish = finishOf(result);
    const text = redact(textOf(result));
    const temperature = prompt.temperature ?? settings.temperature;
    if (!usage && price) tellOnce('The server reports no token counts, so each call is charged at its worst case.');
    if ((sent.temperature ?? 1) !== temperature)
      tellOnce(`It does not take a temperature of ${temperature} and runs at 1.`);
    if (finish === 'length' && !text) tellOnce(ALL_REASONING);
    if (spec.provider === 'compatible' && usage && seemsCut(prompt, usage)) tellOnce(PROMPT_CUT);
    return {
      text,
      finish,
      version: redact(versionOf(result) || spec.name),
      tokens: { input: usage?.input ?? 0, output: usage?.output ?? 0 },
      cost: (statesCharge ? chargeOf(result) : undefined) ?? (price && (usage ? price(usage) : worstCost(prompt))),
      sent,
    };
  }

  /** The SDK's own errors carry the response's body, which may echo the key, so none of them is passed on. */
  function withoutBody(error: unknown): unknown {
    if (!(error instanceof Error && error.name.startsWith('AI_'))) return error;
    const cause = `The answer from ${endpoint.baseUrl} is not in the format that "${spec.provider}:" stands for.`;
    return hasAnswered ? new FailedTry('lost', cause) : new ModelError('rejected', `${settings.model}: ${cause}`);
  }

  async function send(prompt: Prompt, signal: AbortSignal): Promise<Reply> {
    const started = performance.now();
    const seconds = (): number => (performance.now() - started) / 1000;
    const attempt = new AbortController();
    const abort = (): void => attempt.abort();
    const timer = setTimeout(abort, timeout * 1000);
    signal.addEventListener('abort', abort);
    try {
      return { ...read(await generate(prompt, attempt.signal), prompt), seconds: seconds() };
    } catch (error) {
      if (attempt.signal.aborted)
        throw new FailedTry('timeout', `No answer came within ${timeout} s (--call-timeout).`);
      if (!(error instanceof Declined)) throw withoutBody(error);
      const { finish, requestBody } = error;
      if (finish === 'length') tellOnce(ALL_REASONING);
      const tokens = { input: 0, output: 0 };
      return {
        text: '',
        finish,
        version: spec.name,
        tokens,
        cost: price && (finish === 'length' ? worstCost(prompt) : 0),
        seconds: seconds(),
        sent: sentIn(requestBody),
      };
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    }
  }

  return { send, worstCost, close, endpoint: endpoint.baseUrl };
}

/** Servers word this rejection in too many ways to list, so any rejection earns one request without the schema. */
function mayBeAboutSchema(error: unknown): boolean {
  if (!(error instanceof FailedTry)) return false;
  return error.kind === 'rejected' || (error.kind === 'server-error' && /schema|format|grammar/i.test(error.message));
}
