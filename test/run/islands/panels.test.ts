import { expect, test } from 'vitest';
import { panelsOf } from '../../../src/run/islands/panels.ts';

const [SHARED, OWN, OTHER] = [1, 2, 3].map((port) => `http://127.0.0.1:${port}/v1`);
const apiKeyEnv = 'RAMIFY_TEST_PANEL_KEY';
process.env[apiKeyEnv] = 'key-0123456789';

/** Each model that was given the key, with its address. */
async function holdersOfKey(options) {
  const given = { apiKeyEnv, price: [1, 1], fallbackPrice: [1, 1], ...options };
  const panels = await panelsOf(given, { models: [], sampling: {} }, () => 100, console.error);
  return panels.flatMap(({ models }) => models.filter((one) => one.apiKeyEnv).map((one) => [one.model, one.baseUrl]));
}

test('an address and a key go to the model on a server, wherever it stands in the list', async () => {
  expect(await holdersOfKey({ models: ['local', 'openai:a'], baseUrl: SHARED })).toEqual([['openai:a', SHARED]]);
});

test('a key that is stated once goes to one server', async () => {
  const models = [
    { model: 'compatible:a', baseUrl: OWN },
    { model: 'compatible:b', baseUrl: OTHER },
  ];
  expect(await holdersOfKey({ models })).toEqual([['compatible:a', OWN]]);
  expect(await holdersOfKey({ model: models[0], fallbackModel: 'compatible:c', baseUrl: SHARED })).toEqual([
    ['compatible:c', SHARED],
  ]);
});
