import { beforeEach, describe, expect, it, vi } from 'vitest';
import { KEY, openServed } from './support.ts';

beforeEach(() => {
  vi.stubEnv('TEST_KEY', KEY);
  return vi.unstubAllEnvs;
});

const schema = { type: 'object', properties: { a: { type: 'string' } }, required: ['a'], additionalProperties: false };

// Each body has 100 input tokens, of which 40 are cached, and 30 output tokens, of which 20 are reasoning.
const chat = (content: string | null, finish: string) => ({
  model: 'exact-1',
  choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: finish }],
  usage: {
    prompt_tokens: 100,
    completion_tokens: 30,
    total_tokens: 130,
    prompt_tokens_details: { cached_tokens: 40 },
    completion_tokens_details: { reasoning_tokens: 20 },
  },
});
const responses = (text: string | null, reason: string) => ({
  id: 'resp_1',
  created_at: 1,
  model: 'exact-1',
  incomplete_details: reason ? { reason } : null,
  output: text
    ? [{ type: 'message', role: 'assistant', id: 'm', content: [{ type: 'output_text', text, annotations: [] }] }]
    : [],
  usage: {
    input_tokens: 100,
    output_tokens: 30,
    input_tokens_details: { cached_tokens: 40 },
    output_tokens_details: { reasoning_tokens: 20 },
  },
});
const messages = (text: string | null, reason: string) => ({
  type: 'message',
  model: 'exact-1',
  content: text
    ? [
        { type: 'thinking', thinking: 'Hm.', signature: 's' },
        { type: 'text', text },
      ]
    : [],
  stop_reason: reason,
  usage: { input_tokens: 60, cache_read_input_tokens: 40, output_tokens: 30 },
});
const gemini = (text: string | null, finishReason: string) => ({
  modelVersion: 'exact-1',
  candidates: [
    { content: text ? { role: 'model', parts: [{ text: 'Hm.', thought: true }, { text }] } : {}, finishReason },
  ],
  usageMetadata: {
    promptTokenCount: 100,
    cachedContentTokenCount: 40,
    candidatesTokenCount: 10,
    thoughtsTokenCount: 20,
  },
});

const chatRequest = {
  max_tokens: 1024,
  temperature: 1,
  messages: [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Mutate.' },
  ],
};
const FORMATS = [
  {
    model: 'openai:gpt-4o',
    path: '/v1/chat/completions',
    auth: { authorization: `Bearer ${KEY}` },
    answer: chat,
    reasons: ['stop', 'length', 'content_filter'],
    cost: 60 * 2.5 + 40 * 1.25 + 30 * 10,
    request: { model: 'gpt-4o', ...chatRequest },
    structured: { response_format: { json_schema: { schema } } },
  },
  {
    model: 'openai:gpt-5-codex',
    path: '/v1/responses',
    auth: { authorization: `Bearer ${KEY}` },
    answer: responses,
    reasons: ['', 'max_output_tokens', 'content_filter'],
    cost: 60 * 1.25 + 40 * 0.125 + 30 * 10,
    request: {
      model: 'gpt-5-codex',
      max_output_tokens: 1024,
      store: false,
      include: expect.any(Array),
      input: expect.any(Array),
    },
    structured: { text: { format: { schema } } },
  },
  {
    model: 'anthropic:claude-haiku-4-5',
    path: '/v1/messages',
    auth: { 'x-api-key': KEY },
    answer: messages,
    reasons: ['end_turn', 'max_tokens', 'refusal'],
    cost: 60 * 1 + 40 * 0.1 + 30 * 5,
    request: {
      model: 'claude-haiku-4-5',
      max_tokens: 1024,
      temperature: 1,
      system: [{ type: 'text', text: 'Be brief.' }],
      messages: [{ role: 'user', content: [{ type: 'text', text: 'Mutate.' }] }],
    },
    structured: { output_config: { format: { schema } } },
  },
  {
    model: 'google:gemini-2.5-flash',
    path: '/v1/models/gemini-2.5-flash:generateContent',
    auth: { 'x-goog-api-key': KEY },
    answer: gemini,
    reasons: ['STOP', 'MAX_TOKENS', 'SAFETY'],
    cost: 60 * 0.3 + 40 * 0.03 + 30 * 2.5,
    request: {
      generationConfig: { maxOutputTokens: 1024, temperature: 1 },
      systemInstruction: { parts: [{ text: 'Be brief.' }] },
      contents: [{ role: 'user', parts: [{ text: 'Mutate.' }] }],
    },
    structured: { generationConfig: { responseMimeType: 'application/json', responseSchema: { required: ['a'] } } },
  },
  {
    model: 'compatible:qwen3:8b',
    price: [1, 2] as [number, number],
    path: '/v1/chat/completions',
    auth: { authorization: `Bearer ${KEY}` },
    answer: chat,
    reasons: ['stop', 'length', 'content_filter'],
    cost: 100 * 1 + 30 * 2,
    request: { model: 'qwen3:8b', ...chatRequest },
    structured: { response_format: { json_schema: { schema } } },
  },
];

describe.each(FORMATS)('$model', ({ model, price, path, auth, answer, reasons, cost, request, structured }) => {
  const [stop = '', length = '', refusal = ''] = reasons;
  const settings = { model, price, apiKeyEnv: 'TEST_KEY' };

  it('sends only what was asked, and reads text, version, tokens and cost', async () => {
    const { ask, requests, spent } = await openServed(() => ({ body: answer('Move()', stop) }), settings);
    const reply = await ask('Mutate.', { system: 'Be brief.', grammar: 'root ::= "x"' });
    expect(requests).toMatchObject([{ path, headers: auth }]);
    expect(requests[0]?.body).toEqual(request);
    expect(reply).toMatchObject({
      text: 'Move()',
      finish: 'stop',
      version: 'exact-1',
      tokens: { input: 100, output: 30 },
    });
    expect((reply.cost ?? 0) * 1e6).toBeCloseTo(cost);
    expect(spent.cost * 1e6).toBeCloseTo(cost);
  });

  it('tells empty, truncated and refused replies apart', async () => {
    const bodies = [answer(null, stop), answer('Mo', length), answer(null, length), answer(null, refusal)];
    const { ask } = await openServed((_prompt, _request, index) => ({ body: bodies[index] }), settings);
    expect([await ask(), await ask(), await ask(), await ask()].map(({ text, finish }) => [text, finish])).toEqual([
      ['', 'stop'],
      ['Mo', 'length'],
      ['', 'length'],
      ['', 'refusal'],
    ]);
  });

  it('asks for structured output', async () => {
    const { ask, requests } = await openServed(() => ({ body: answer('{"a":"b"}', stop) }), settings);
    expect(await ask('Mutate.', { schema })).toMatchObject({ text: '{"a":"b"}', sent: { structuredOutput: true } });
    expect(requests[0]?.body).toMatchObject(structured);
  });

  it('tries again after a server error', async () => {
    const busy = { status: 503, headers: { 'retry-after': '0' } };
    const { ask, spent } = await openServed((_p, _r, index) => (index ? { body: answer('ok', stop) } : busy), settings);
    expect((await ask()).text).toBe('ok');
    expect(spent.calls).toBe(1);
  });

  it("keeps the provider's usual key from another endpoint", async () => {
    for (const name of ['OPENAI', 'ANTHROPIC', 'GEMINI', 'GOOGLE_GENERATIVE_AI']) vi.stubEnv(`${name}_API_KEY`, KEY);
    const { ask, requests } = await openServed(() => ({ body: answer('ok', stop) }), { model });
    await ask();
    expect(JSON.stringify(requests)).not.toMatch(/sk-test|authorization|api-key/);
  });
});

it.each([
  ['openai:gpt-5-mini', 'low', chat, { maxTokens: 1024, reasoningEffort: 'low' }],
  ['openai:gpt-5.1', 'none', chat, { temperature: 0.5, maxTokens: 1024, reasoningEffort: 'none' }],
  ['openai:gpt-5-pro', 'high', responses, { maxTokens: 1024, reasoningEffort: 'high' }],
  ['anthropic:claude-sonnet-4-5', 'low', messages, { maxTokens: 3072, thinking: 'enabled', thinkingBudget: 2048 }],
  [
    'anthropic:claude-sonnet-4-20250514',
    'minimal',
    messages,
    { maxTokens: 2048, thinking: 'enabled', thinkingBudget: 1024 },
  ],
  ['anthropic:claude-sonnet-4-5', 'none', messages, { temperature: 0.5, maxTokens: 1024, thinking: 'disabled' }],
  ['anthropic:claude-opus-4-7', 'minimal', messages, { maxTokens: 1024, thinking: 'adaptive', reasoningEffort: 'low' }],
  ['anthropic:claude-opus-4-6', 'xhigh', messages, { maxTokens: 1024, thinking: 'adaptive', reasoningEffort: 'max' }],
  ['google:gemini-2.5-flash', 'none', gemini, { temperature: 0.5, maxTokens: 1024, thinkingBudget: 0 }],
  ['google:gemini-2.5-pro', 'low', gemini, { temperature: 0.5, maxTokens: 3072, thinkingBudget: 2048 }],
  ['google:gemini-3-flash-preview', 'high', gemini, { temperature: 0.5, maxTokens: 1024, reasoningEffort: 'high' }],
  ['compatible:m', 'medium', chat, { temperature: 0.5, maxTokens: 1024, reasoningEffort: 'medium' }],
] as const)('%s at effort %s records what was really sent', async (model, reasoningEffort, answer, sent) => {
  const { ask, notices } = await openServed(() => ({ body: answer('ok', 'stop') }), { model, reasoningEffort });
  expect((await ask('Mutate.', { temperature: 0.5 })).sent).toEqual(sent);
  expect(notices.join().includes('temperature')).toBe(!('temperature' in sent));
});

const openaiError = (code: string | null, message: string) => ({
  error: { message, type: 'invalid_request_error', code },
});
const anthropicError = (type: string, message: string) => ({ type: 'error', error: { type, message } });
const googleError = (status: string, message: string, ...details: object[]) => ({
  error: { message, status, details },
});
const QUOTA = 'You exceeded your current quota, please check your plan and billing details.';
const MODELS = {
  openai: 'openai:gpt-4o',
  anthropic: 'anthropic:claude-haiku-4-5',
  google: 'google:gemini-2.5-flash',
  compatible: 'compatible:m',
};

it.each([
  ['openai', 'bad-key', 401, openaiError('invalid_api_key', 'Incorrect API key provided: sk-test-****ghij.')],
  ['openai', 'unknown-model', 404, openaiError('model_not_found', 'The model `x` does not exist.')],
  ['openai', 'unknown-model', 403, openaiError('model_not_found', 'Project `p` does not have access to model `x`')],
  ['openai', 'no-quota', 429, openaiError('insufficient_quota', QUOTA)],
  ['openai', 'rejected', 429, openaiError('rate_limit_exceeded', 'Request too large for gpt-4o on tokens per min')],
  ['openai', 'rejected', 400, openaiError(null, 'max_tokens is too large: 99999.')],
  ['anthropic', 'bad-key', 401, anthropicError('authentication_error', 'invalid x-api-key')],
  ['anthropic', 'unknown-model', 404, anthropicError('not_found_error', 'model: claude-x')],
  ['anthropic', 'no-quota', 400, anthropicError('invalid_request_error', 'Your credit balance is too low.')],
  ['google', 'bad-key', 400, googleError('INVALID_ARGUMENT', 'API key not valid.', { reason: 'API_KEY_INVALID' })],
  ['google', 'unknown-model', 404, googleError('NOT_FOUND', 'models/x is not found for API version v1beta')],
  [
    'google',
    'no-quota',
    429,
    googleError('RESOURCE_EXHAUSTED', QUOTA, { violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }] }),
  ],
  ['compatible', 'unknown-model', 404, { error: 'model "m" not found, try pulling it first' }],
  ['compatible', 'unknown-model', 400, { error: { code: 400, message: 'm is not a valid model ID' } }],
  ['compatible', 'no-quota', 200, { error: { code: 402, message: 'This request requires more credits.' } }],
  ['compatible', 'bad-key', 403, `Forbidden: Bearer ${KEY}`],
  ['compatible', 'rejected', 413, openaiError('rate_limit_exceeded', 'Request too large on tokens per minute (TPM)')],
  ['google', 'rejected', 200, { choices: [{ index: 0, message: { content: 'Hello' } }] }],
  ['compatible', 'rejected', 404, '404 page not found'],
  ['compatible', 'rejected', 200, '<!doctype html><title>Chat</title>'],
] as const)('%s stops at once with %s on a %i', async (provider, fault, status, body) => {
  const settings = { model: MODELS[provider], apiKeyEnv: 'TEST_KEY' };
  const { ask, requests, spent } = await openServed(
    () => ({ status, body }),
    { ...settings, price: [1, 1] },
    { concurrency: 1 },
  );
  const [error, queued] = await Promise.all([ask(), ask()].map((call) => call.catch((thrown) => thrown)));
  expect(error).toMatchObject({ name: 'ModelError', fault });
  expect(error.message).not.toMatch(/sk-test|ghij/);
  expect(queued).toBe(error);
  await expect(ask()).rejects.toBe(error);
  expect(requests).toHaveLength(1);
  expect(spent).toEqual({ calls: 0, cost: 0 });
});

it.each([
  ['openai', 'overflow', 400, openaiError('context_length_exceeded', 'Your input exceeds the context window.')],
  ['openai', 'refusal', 400, openaiError('invalid_prompt', 'Invalid prompt: your prompt was flagged.')],
  [
    'openai',
    'refusal',
    200,
    { choices: [{ index: 0, message: { content: null, refusal: 'No.' }, finish_reason: 'stop' }] },
  ],
  ['anthropic', 'overflow', 400, anthropicError('invalid_request_error', 'prompt is too long: 9 tokens > 8 maximum')],
  ['anthropic', 'overflow', 413, anthropicError('request_too_large', 'Request exceeds the maximum size')],
  ['google', 'overflow', 400, googleError('INVALID_ARGUMENT', 'The input token count (9) exceeds the maximum.')],
  ['google', 'refusal', 200, { promptFeedback: { blockReason: 'OTHER' }, usageMetadata: { promptTokenCount: 3 } }],
  ['google', 'stop', 200, { usageMetadata: { promptTokenCount: 3 } }],
  ['compatible', 'overflow', 400, { object: 'error', message: "This model's maximum context length is 8 tokens." }],
  ['compatible', 'overflow', 500, { error: { message: 'the request exceeds the available context size' } }],
  [
    'compatible',
    'overflow',
    400,
    { message: 'Input length (9 tokens) exceeds the maximum allowed length (8 tokens).' },
  ],
  [
    'compatible',
    'overflow',
    400,
    openaiError(null, "The input (9 tokens) is longer than the model's max input length."),
  ],
  ['compatible', 'overflow', 400, openaiError(null, 'Your request exceeded model token limit: 8')],
  ['compatible', 'length', 200, chat('Mo', 'model_length')],
  ['compatible', 'refusal', 400, openaiError('content_filter', 'The response was filtered.')],
  ['compatible', 'stop', 200, { choices: [] }],
] as const)('%s gives a reply that ends in %s on a %i', async (provider, finish, status, body) => {
  const { ask, requests } = await openServed(() => ({ status, body }), { model: MODELS[provider] });
  expect(await ask()).toMatchObject({ finish, sent: { maxTokens: 1024 } });
  expect(requests).toHaveLength(1);
});

it("waits out Google's limit for the minute, which is worded like an empty account", async () => {
  const limited = { status: 429, body: googleError('RESOURCE_EXHAUSTED', QUOTA, { retryDelay: '0.1s' }) };
  const { ask, notices } = await openServed((_p, _r, index) => (index ? { body: gemini('ok', 'STOP') } : limited), {
    model: MODELS.google,
  });
  expect((await ask()).text).toBe('ok');
  expect(notices).toEqual([expect.stringContaining('Trying again in 0.1 s')]);
});

it("takes OpenAI's error for a used-up token limit as a cut-off reply, which may be billed", async () => {
  const text = 'Could not finish the message because max_tokens or model output limit was reached.';
  const { ask, notices } = await openServed(() => ({ status: 400, text }), { model: MODELS.openai, price: [0, 1] });
  expect(await ask()).toMatchObject({ finish: 'length', cost: 1024 / 1e6 });
  expect(notices).toEqual([expect.stringContaining('Raise --max-tokens')]);
});

it.each(['error', 'abort', 'insufficient_system_resource'])(
  'asks again for a reply that ends in %s',
  async (reason) => {
    const { ask, spent } = await openServed((_p, _r, index) => (index ? 'whole' : { body: chat('ha', reason) }));
    expect([(await ask()).text, spent.calls]).toEqual(['whole', 2]);
  },
);

it('tells of a server that cuts a long prompt short', async () => {
  const usage = { prompt_tokens: 2050, completion_tokens: 5 };
  const { ask, notices } = await openServed(() => ({ body: { ...chat('ok', 'stop'), usage } }));
  await ask('word '.repeat(2000));
  expect(notices).toEqual([]);
  await ask('word '.repeat(5000));
  expect(notices).toEqual([expect.stringContaining('OLLAMA_CONTEXT_LENGTH')]);
});

it('goes on without a schema where the server rejects it', async () => {
  const { ask, requests } = await openServed((_prompt, { body }) => (body.response_format ? { status: 422 } : '{}'));
  expect((await ask('a', { schema })).sent).toEqual({ temperature: 1, maxTokens: 1024 });
  await ask('b', { schema });
  expect(requests.map(({ prompt }) => prompt)).toEqual(['a', 'a', 'b']);
});

it('bills reasoning tokens that a server counts only in the total', async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 115 };
  const { ask } = await openServed(() => ({ body: { ...chat('ok', 'stop'), usage } }));
  expect(await ask()).toMatchObject({ tokens: { input: 10, output: 105 }, cost: null });
});
