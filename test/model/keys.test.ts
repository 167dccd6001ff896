import { inspect } from 'node:util';
import { request } from 'undici';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { planModels, priceOf } from '../../src/model/plan.ts';
import { KEY, open, openServed, serve, settingsOf } from './support.ts';

// Only loopback is ever contacted: any other request is answered here.
vi.mock('undici', async (original) => {
  const undici = await original<typeof import('undici')>();
  const choices = [{ message: { content: 'ok' } }];
  const answer = (url: string) =>
    url.includes('openrouter')
      ? { choices, usage: { prompt_tokens: 1, completion_tokens: 1, cost: 0.25 } }
      : { error: 'No.' };
  const request = (url: string, options: never) =>
    new URL(url).hostname === '127.0.0.1'
      ? undici.request(url, options)
      : {
          statusCode: url.includes('openrouter') ? 200 : 401,
          headers: {},
          body: { text: () => JSON.stringify(answer(url)) },
        };
  return { ...undici, request: vi.fn(request) };
});

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_(API_KEY|BASE_URL)$/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('TEST_KEY', ` ${KEY}\r\n`);
  vi.mocked(request).mockClear();
  return vi.unstubAllEnvs;
});

const plan = (models: object[], caps = {}) => planModels(models.map(settingsOf), caps);
const served = { model: 'compatible:m', baseUrl: 'http://127.0.0.1:1/v1' };
const keyed = { ...served, apiKeyEnv: 'TEST_KEY' };
const listed = { model: 'openai:gpt-4o', apiKeyEnv: 'TEST_KEY' };

describe('a key', () => {
  it.each([
    ['openai:gpt-4o', 'OPENAI_API_KEY', 'https://api.openai.com/v1/chat/completions'],
    ['anthropic:claude-haiku-4-5', 'ANTHROPIC_API_KEY', 'https://api.anthropic.com/v1/messages'],
    [
      'google:gemini-2.5-pro',
      'GEMINI_API_KEY',
      'https://generativelanguage.googleapis.com/v1beta/models/gemini-2.5-pro:generateContent',
    ],
  ])("of %s goes to the provider's own host", async (model, variable, url) => {
    await expect(plan([{ model }])).rejects.toThrow(`${variable} is not set`);
    vi.stubEnv(variable, KEY);
    await expect((await open([{ model }])).ask()).rejects.toThrow(`The key in ${variable} was refused`);
    expect(request).toHaveBeenCalledExactlyOnceWith(url, expect.anything());
    expect(JSON.stringify(vi.mocked(request).mock.calls[0]?.[1]?.headers)).toContain(KEY);
  });

  it.each(['https://api.openai.com.example/v1', 'http://api.openai.com/v1', 'https://api.openai.com:8443/v1'])(
    'does not go to %s',
    async (baseUrl) => {
      vi.stubEnv('OPENAI_API_KEY', KEY);
      await expect((await open([{ model: 'openai:gpt-4o', baseUrl }])).ask()).rejects.toThrow('--api-key-env');
      expect(vi.mocked(request).mock.calls[0]?.[1]?.headers).not.toHaveProperty('authorization');
    },
  );

  it('is sent nowhere while a base-URL variable leaves it unclear whose it is', async () => {
    vi.stubEnv('OPENAI_API_KEY', KEY);
    vi.stubEnv('OPENAI_BASE_URL', served.baseUrl);
    await expect(plan([{ model: 'openai:gpt-4o' }])).rejects.toThrow('OPENAI_BASE_URL names another server');
  });

  it('does not follow a redirect', async () => {
    const elsewhere = await serve(() => 'ok');
    const redirect = { status: 307, headers: { location: `${elsewhere.url}/chat/completions` } };
    const { ask } = await openServed(() => redirect, { apiKeyEnv: 'TEST_KEY', price: [0, 0] });
    await expect(ask()).rejects.toThrow('redirects');
    expect(elsewhere.requests).toEqual([]);
  });

  it.each([
    { text: `Use ${KEY}` },
    { body: { model: KEY, choices: [{ message: { content: '' } }] } },
    { body: { unexpected: KEY } },
    { status: 400, text: `${'x'.repeat(285)}${KEY}` },
    { status: 400, body: { detail: [{ input: KEY }] } },
    { status: 400, body: `{"error":"${KEY.replace('s', '\\u0073')}"}` },
    { status: 429, text: KEY, headers: { 'retry-after': '0' } },
  ])('is taken out of what a server echoes: %#', async (echo) => {
    const { ask, notices } = await openServed((_p, _r, index) => (index ? 'ok' : echo), {
      apiKeyEnv: 'TEST_KEY',
      price: [0, 0],
    });
    expect(inspect([await ask().catch((error) => error), notices], { depth: 9 })).not.toContain('sk-test');
  });
});

describe('planning', () => {
  it.each([
    [{ model: 'opnai:gpt-4o' }, 'Did you mean openai?'],
    [{ model: 'gpt-4o' }, 'Did you mean openai:gpt-4o?'],
    [{ model: 'anthropic/claude-haiku-4-5' }, 'Did you mean anthropic:claude-haiku-4-5?'],
    [{ model: 'ollama:qwen3:8b' }, 'Did you mean compatible:qwen3:8b?'],
    [{ model: 'openai:' }, 'has no name'],
    [{ model: 'compatible:m' }, 'needs --base-url'],
    [{ baseUrl: served.baseUrl }, 'Add --model'],
    [{ ...served, baseUrl: 'localhost:11434/v1' }, 'http://'],
    [{ ...served, baseUrl: `http://me:${KEY}@127.0.0.1/v1` }, 'password'],
    [{ ...served, baseUrl: `http://127.0.0.1/v1?key=${KEY}` }, '?query'],
    [{ ...keyed, baseUrl: `http://127.0.0.1/${KEY}/v1` }, 'holds the key'],
    [{ ...served, apiKeyEnv: KEY }, 'not the key itself'],
    [{ ...served, apiKeyEnv: 'MY_KEY' }, 'MY_KEY is not set'],
    [keyed, '--price'],
  ])('refuses %j', async (settings, cause) => {
    const error = await plan([settings]).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: 'InputError', message: expect.stringContaining(cause) });
    expect(error.message).not.toContain(KEY);
  });

  it.each([
    [[{}], {}, {}],
    [[served], {}, {}],
    [[{ model: 'custom:mine' }], {}, {}],
    [[{}, listed], {}, { maxCost: 5 }],
    [[listed], { maxCalls: 9 }, { maxCalls: 9, maxCost: 5 }],
    [[listed], { maxCost: 50 }, { maxCost: 50 }],
    [[keyed], { maxCalls: 9 }, { maxCalls: 9 }],
    [[keyed, listed], { maxCalls: 9 }, { maxCalls: 9, maxCost: 5 }],
  ])('settles the caps of %j with %j, once and for all', async (models, given, caps) => {
    const planned = await plan(models, given);
    expect(planned.caps).toEqual(caps);
    expect(await planModels(planned.models, planned.caps)).toEqual(planned);
  });

  it('refuses a cost cap that it cannot hold', async () => {
    await expect(plan([keyed], { maxCalls: 9, maxCost: 1 })).rejects.toThrow('cannot be capped');
  });

  it('completes names, addresses and context sizes', async () => {
    const pasted = { model: 'OpenAI:gpt-4o', baseUrl: 'http://127.0.0.1:1/v1/chat/completions/' };
    expect((await plan([{ apiKeyEnv: KEY }, pasted])).models).toEqual([
      { ...settingsOf({}), model: expect.stringMatching(/^local:.+\/.+/) },
      settingsOf({ model: 'openai:gpt-4o', baseUrl: served.baseUrl, contextTokens: 128_000 }),
    ]);
  });

  it("prices a compatible server by its address, and takes OpenRouter's own charge", async () => {
    const model = 'compatible:openai/gpt-4o';
    const routed = { model, baseUrl: 'https://openrouter.ai/api/v1', apiKeyEnv: 'TEST_KEY' };
    expect(await priceOf(settingsOf({ model: 'compatible:gpt-4o', baseUrl: 'https://example.com/v1' }))).toBeNull();
    expect((await priceOf(settingsOf(routed)))?.({ input: 1e6, output: 0 })).toBe(2.5);
    const { ask } = await open([routed]);
    expect((await ask()).cost).toBe(0.25);
    // With the user's own key for the host, the stated cost is only a fee.
    for (const [upstream, cost] of [
      [0.5, 0.75],
      [null, 12.5e-6],
    ]) {
      const fee = { cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: upstream } };
      const body = {
        choices: [{ message: { content: 'ok' } }],
        usage: { prompt_tokens: 1, completion_tokens: 1, ...fee },
      };
      vi.mocked(request).mockResolvedValueOnce({
        statusCode: 200,
        headers: {},
        body: { text: () => JSON.stringify(body) },
      } as never);
      expect((await ask()).cost).toBeCloseTo(cost!, 9);
    }
  });
});
