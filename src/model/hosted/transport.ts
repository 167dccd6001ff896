import { setImmediate } from 'node:timers/promises';
import { Agent, EnvHttpProxyAgent, request } from 'undici';
import { messageOf } from '../../common/errors.ts';
import { excerpt } from '../../common/suggest.ts';
import { FailedTry } from '../errors.ts';
import { type Diagnosis, diagnose, retryAfter } from './diagnose.ts';
import { type Endpoint, isSecret } from './endpoint.ts';

/** The server turned this one prompt down, which makes a reply and not an error. */
export class Declined extends Error {
  readonly finish: 'overflow' | 'refusal' | 'length';
  readonly requestBody: string;

  constructor(finish: Declined['finish'], requestBody: string) {
    super(finish);
    this.finish = finish;
    this.requestBody = requestBody;
  }
}

export interface Transport {
  /** For the AI SDK. It adds the key, follows no redirect, and throws FailedTry or Declined for an error. */
  readonly fetch: typeof fetch;
  /** Takes the key out of a server's text. */
  readonly redact: (text: string) => string;
  close(): Promise<void>;
}

const KEY_HEADERS = {
  openai: 'authorization',
  compatible: 'authorization',
  anthropic: 'x-api-key',
  google: 'x-goog-api-key',
};
const NO_CONNECTION =
  /^(ECONNREFUSED|ENOTFOUND|EAI_|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT|ERR_(SSL|TLS)_)|CERT|SIGNATURE|Proxy response|before secure TLS/;
/** The SDK takes an empty list of choices for an error; it is an empty reply, and its tokens are billed. */
const EMPTY_CHOICE = { index: 0, message: { role: 'assistant' } };
const NO_HEADERS = new Map<string, string>();
const LARGEST_RESPONSE = 64 * 2 ** 20;

interface ErrorBody {
  readonly error?: string | { readonly message?: unknown; readonly code?: unknown };
  readonly message?: unknown;
  readonly detail?: unknown;
  readonly choices?: readonly ErrorBody[];
}

export function openTransport({ provider, baseUrl, key }: Endpoint): Transport {
  // The call's own timeout is the only one. A proxy is used only where TLS hides the key from it.
  const limits = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: LARGEST_RESPONSE };
  const dispatcher = baseUrl.startsWith('https:') ? new EnvHttpProxyAgent(limits) : new Agent(limits);
  const keyHeader = KEY_HEADERS[provider];
  const hideKey = (text: string): string => (key ? text.replaceAll(key.value, '[key]') : text);
  let lastTurn = Promise.resolve();

  async function post(
    url: string,
    init: RequestInit,
  ): Promise<Pick<Awaited<ReturnType<typeof request>>, 'statusCode' | 'headers'> & { text: string }> {
    const { [keyHeader]: _, ...headers } = init.headers as Record<string, string>;
    if (key) headers[keyHeader] = keyHeader === 'authorization' ? `Bearer ${key.value}` : key.value;
    try {
      const { body, signal } = init as { body: string; signal: AbortSignal };
      const response = await request(url, { method: 'POST', headers, body, signal, dispatcher });
      return { statusCode: response.statusCode, headers: response.headers, text: await response.body.text() };
    } catch (error) {
      // OpenSSL's readable part is in `reason`.
      const { code = '', syscall, reason } = error as NodeJS.ErrnoException & { reason?: string };
      const cause = excerpt(hideKey(reason ? `TLS: ${reason}` : messageOf(error) || code), 100);
      if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') throw new FailedTry('lost', 'The answer is larger than 64 MB.');
      throw syscall === 'connect' ||
        error instanceof AggregateError ||
        NO_CONNECTION.test(`${code} ${messageOf(error)}`)
        ? new FailedTry('unreachable', `Cannot connect to ${baseUrl} (${cause}).`)
        : new FailedTry('lost', `The connection to ${baseUrl} was dropped (${cause}).`);
    }
  }

  function explain(diagnosis: Diagnosis, status: number): string {
    if (diagnosis === 'bad-key') {
      return key
        ? `The key in ${key.variable} was refused`
        : 'The server wants a key; name its variable with --api-key-env';
    }
    if (diagnosis === 'unknown-model') return 'The server does not know this model';
    if (diagnosis === 'no-quota') return 'The account has no quota or credit left';
    if (diagnosis === 'rate-limit') return 'The rate limit was reached';
    if (status >= 300 && status < 400)
      return `${baseUrl} redirects, which is not followed; give the final address as --base-url`;
    if (status === 404 || status === 405) return `No API was found at ${baseUrl}; a base URL often ends in /v1`;
    return diagnosis === 'rejected' ? 'The request was rejected' : 'The server failed';
  }

  return {
    redact: key && isSecret(key.value) ? hideKey : (text) => text,
    close: () => dispatcher.destroy(),
    async fetch(url, init = {}) {
      const { statusCode, headers, text } = await post(String(url), init);
      // One answer for each turn of the event loop. Of many that came together, none could else send its next request
      // until all were read, and they would come together again.
      lastTurn = lastTurn.then(() => setImmediate());
      await lastTurn;
      const body = parseJson(text);
      // OpenRouter reports an error that comes after its headers in a body with status 200.
      const error = body?.error ?? body?.choices?.[0]?.error;
      if (statusCode < 300 && !error) {
        // Every field of Google's answer is optional, so its SDK would read another format as an empty reply.
        if (provider === 'google' && body?.choices)
          throw new FailedTry('rejected', `${baseUrl} answers in the format of chat completions; use compatible:NAME.`);
        if (body?.choices?.length === 0) return responseOf(JSON.stringify({ ...body, choices: [EMPTY_CHOICE] }));
        if (body) return responseOf(text);
        throw /^\s*</.test(text)
          ? new FailedTry('rejected', `${baseUrl} answers with a web page; a base URL often ends in /v1.`)
          : new FailedTry('lost', 'The answer was cut off, or is not JSON.');
      }
      const detail = typeof error === 'object' ? error : { message: error };
      const code = Number(detail?.code);
      const status = statusCode >= 300 ? statusCode : code >= 400 && code < 600 ? code : 500;
      const diagnosis = diagnose(status, text);
      if (diagnosis === 'overflow' || diagnosis === 'refusal' || diagnosis === 'length')
        throw new Declined(diagnosis, String(init.body));
      const said = detail?.message ?? body?.message ?? body?.detail ?? body ?? text;
      const words = hideKey(typeof said === 'string' ? said : JSON.stringify(said)).slice(0, 1000);
      // Providers echo a wrong key with its middle starred out.
      const quote = excerpt(
        words
          .replace(/\S*\*{3,}\S*/g, '[key]')
          .replace(/[\s\p{Cc}]+/gu, ' ')
          .trim(),
        300,
      );
      throw new FailedTry(
        statusCode < 300 && diagnosis === 'server-error' ? 'lost' : diagnosis,
        `${explain(diagnosis, status)} (HTTP ${status}${quote && `: ${quote}`}).`,
        retryAfter(headers, text),
      );
    },
  };
}

/** All that the SDK reads of a response. A real one makes a web stream, which costs more than the rest of a call. */
function responseOf(text: string): Response {
  const chunks = [Buffer.from(text)].values();
  const reader = { read: () => chunks.next(), cancel() {}, releaseLock() {} };
  return { ok: true, status: 200, headers: NO_HEADERS, body: { getReader: () => reader } } as unknown as Response;
}

function parseJson(text: string): ErrorBody | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
