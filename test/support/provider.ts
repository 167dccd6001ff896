import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export interface ProviderRequest {
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into bodies of several formats.
  readonly body: any;
  /** The last message's text. */
  readonly prompt: string;
  /** `performance.now()` on arrival. */
  readonly at: number;
}

export interface ProviderAnswer {
  readonly text?: string;
  /** The wire format's `finish_reason`: `stop`, `length` or `content_filter`. */
  readonly finish?: string;
  /** The model that answered, if not the one that was asked for. */
  readonly model?: string;
  /** Replaces the count by characters. */
  readonly usage?: { readonly prompt_tokens: number; readonly completion_tokens: number };
  readonly status?: number;
  readonly headers?: Record<string, string>;
  /** Replaces the whole body. A string is sent as it is. */
  readonly body?: unknown;
  /** Milliseconds before the answer. */
  readonly delay?: number;
  /** Closes the connection: at once, or half-way through the body. */
  readonly drop?: boolean | 'body';
}

export interface Provider {
  /** The base URL, ending in /v1. */
  readonly url: string;
  readonly requests: ProviderRequest[];
  close(): Promise<void>;
}

type Answer = string | ProviderAnswer;

/** A chat-completions server on loopback. It counts a token for every four characters. */
export async function startProvider(
  respond: (prompt: string, request: ProviderRequest, index: number) => Answer | Promise<Answer>,
): Promise<Provider> {
  const requests: ProviderRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const body: ProviderRequest['body'] = await json(incoming).catch(() => undefined);
    if (!body) return response.destroy();
    const prompt = body.messages?.at(-1).content ?? '';
    const request = { path: incoming.url ?? '', headers: incoming.headers, body, prompt, at: performance.now() };
    const given = await respond(prompt, request, requests.push(request) - 1);
    const answer = typeof given === 'string' ? { text: given } : given;
    if (answer.delay) await sleep(answer.delay, undefined, { ref: false });
    if (answer.drop === true) return response.destroy();
    const content = answer.body ?? defaultBody(request, answer);
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    response.writeHead(answer.status ?? 200, { 'content-type': 'application/json', ...answer.headers });
    return answer.drop ? response.write(text.slice(0, text.length / 2), () => response.destroy()) : response.end(text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

function defaultBody(
  { body, prompt }: ProviderRequest,
  { text = '', finish = 'stop', status = 200, model = body.model, usage }: ProviderAnswer,
): unknown {
  if (status >= 300) return { error: { message: text || `Status ${status}` } };
  return {
    id: 'chatcmpl-1',
    object: 'chat.completion',
    model,
    choices: [{ index: 0, message: { role: 'assistant', content: text }, finish_reason: finish }],
    usage: usage ?? { prompt_tokens: Math.ceil(prompt.length / 4), completion_tokens: Math.ceil(text.length / 4) },
  };
}
