import { expect, test, vi } from 'vitest';
import { idleOptions } from '../../src/run/idle-options.ts';
import { panelOf } from '../../src/run/options.ts';

vi.stubEnv('OPENAI_API_KEY', 'provider-key');
vi.stubEnv('SERVER_KEY', 'server-key');
const server = { baseUrl: 'http://127.0.0.1:1/v1', apiKeyEnv: 'SERVER_KEY', maxCalls: 5 };
const endpoints = async (options) => (await panelOf(options)).map(({ baseUrl, apiKeyEnv }) => [baseUrl, apiKeyEnv]);
const served = [server.baseUrl, server.apiKeyEnv];
const own = [undefined, undefined];

test('a server and its key go to one provider only', async () => {
  expect(await endpoints({ ...server, model: 'compatible:a', fallbackModel: 'compatible:b' })).toEqual([
    served,
    served,
  ]);
  expect(await endpoints({ ...server, model: 'compatible:a', fallbackModel: 'openai:gpt-4o' })).toEqual([served, own]);
  expect(await endpoints({ ...server, model: 'openai:gpt-4o', fallbackModel: 'compatible:b' })).toEqual([own, served]);
  const elsewhere = { model: 'compatible:b', baseUrl: 'http://127.0.0.1:2/v1' };
  expect((await endpoints({ ...server, model: 'compatible:a', fallbackModel: elsewhere }))[1]).toEqual([
    elsewhere.baseUrl,
    undefined,
  ]);
});

test("a fallback shares the sampling settings unless it has its own, but never the main model's price", async () => {
  const fallbackModel = { model: 'openai:gpt-4o', temperature: 0.5 };
  const [main, fallback] = await panelOf({
    model: 'openai:gpt-4o-mini',
    maxTokens: 99,
    price: [0.1, 0.2],
    fallbackModel,
  });
  expect(main).toMatchObject({ temperature: 1, maxTokens: 99, retries: 5, price: [0.1, 0.2] });
  expect(fallback).toMatchObject({ temperature: 0.5, maxTokens: 99, price: undefined });
});

test("a key does not follow a fallback to another address than its model's", async () => {
  const { baseUrl, ...keyed } = server;
  const atGateway = { model: 'openai:gpt-4o', baseUrl };
  expect(await endpoints({ ...keyed, model: atGateway, fallbackModel: 'openai:gpt-4o-mini' })).toEqual([served, own]);
  expect(await endpoints({ ...keyed, model: 'openai:gpt-4o-mini', fallbackModel: atGateway })).toEqual([
    [undefined, keyed.apiKeyEnv],
    [baseUrl, undefined],
  ]);
});

test("beside the embedded model, the server is the fallback's", async () => {
  expect(await endpoints({ ...server, model: 'local', fallbackModel: 'openai:gpt-4o' })).toEqual([own, served]);
});

test.each([
  [{ model: 'local', maxTokens: 9 }, [], /no model: --model, --max-tokens/],
  [{ reasoningEffort: 'low' }, ['local'], /server: --reasoning-effort/],
  [{ decoding: 'grammar' }, ['openai:gpt-4o'], /grammar: --decoding/],
  [{ fallbackPrice: [1, 2] }, ['openai:gpt-4o'], /--fallback-price/],
  [{ maxCost: 1 }, ['openai:gpt-4o', 'compatible:a'], /^compatible:a .* --max-cost/],
])('%j with the models %j is named as unused', async (options, names, notice) => {
  const models = names.map((model) => ({ model }));
  expect(await idleOptions(options, models)).toEqual([expect.stringMatching(notice)]);
  expect(await idleOptions({ seed: 1 }, models)).toEqual([]);
});
