import type { ModelFault, Setback } from '../errors.ts';

export type Diagnosis = ModelFault | Setback | 'overflow' | 'refusal' | 'length';

const NO_QUOTA =
  /insufficient[_ ](quota|credits|balance|funds)|billing_(hard_limit|not_active|error)|credit balance|API usage limits|spend(ing)?[_ ](limit|cap)|credits are depleted|budget has been exceeded|PerDay|limit: 0\b/i;
const OVERFLOW =
  /context[_ ](length|window|size|limit)|(prompt|input) is too long|input token count.{0,40}exceeds|max(imum)? (prompt|model|input|allowed) length|range of input length|sum of prompt length|model token limit|`inputs` tokens|reduce the length of/i;
const REFUSAL = /content[_ ](filter|policy)|flagged|usage polic(y|ies)/i;
const BAD_KEY = /API_KEY_INVALID|invalid_api_key|(incorrect|invalid) api key|API key (not valid|expired)/i;
const UNKNOWN_MODEL =
  /model_not_found|(unknown|invalid|no such|not a valid) model|model not exist|\bmodel\b.{0,100}(not found|does not exist)/i;

/** What an error response means. Servers share statuses between very different causes, so the body counts too. */
export function diagnose(status: number, body: string): Diagnosis {
  if (status === 401) return 'bad-key';
  if (status === 402 || (status < 500 && NO_QUOTA.test(body))) return 'no-quota';
  if (status === 429) {
    // Google words a limit for the minute just as OpenAI words an empty account.
    if (/exceeded your current quota/i.test(body) && !body.includes('RESOURCE_EXHAUSTED')) return 'no-quota';
    // OpenAI: this one request is larger than a whole minute's allowance.
    return /request too large/i.test(body) ? 'rejected' : 'rate-limit';
  }
  // OpenAI, when reasoning has used up the token limit.
  if (status === 400 && /output limit was reached/.test(body)) return 'length';
  // Groq says the same with 413, and counts the token limit towards the request.
  if (status === 413 && /tokens per min/i.test(body)) return 'rejected';
  if (status === 413 || (status <= 500 && OVERFLOW.test(body))) return 'overflow';
  // A gateway stopped waiting, while the model behind it may have gone on.
  if (status === 504 || status === 524) return 'lost';
  if (status === 408 || status === 409 || (status >= 500 && status !== 501)) return 'server-error';
  if (REFUSAL.test(body)) return 'refusal';
  if (UNKNOWN_MODEL.test(body) || (status === 404 && /\bmodels?\b/i.test(body))) return 'unknown-model';
  return status === 403 || BAD_KEY.test(body) ? 'bad-key' : 'rejected';
}

/** The milliseconds that a server asks us to wait. */
export function retryAfter(headers: Readonly<Record<string, unknown>>, body: string): number | undefined {
  const header = String(headers['retry-after']);
  const wait = [
    Number.parseFloat(String(headers['retry-after-ms'])),
    Number(header) * 1000,
    // A date is read against the server's clock, which may differ from ours.
    Date.parse(header) - (Date.parse(String(headers.date)) || Date.now()),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
