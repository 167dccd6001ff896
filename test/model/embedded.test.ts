import { afterAll, expect, test, vi } from 'vitest';
import { Stopped } from '../../src/common/errors.ts';
import { chatTokenizer } from '../../src/model/embedded/chat.ts';
import { openEmbedded } from '../../src/model/embedded/embedded.ts';
import { locateModel } from '../../src/model/embedded/locate.ts';
import { startRuntime } from '../../src/model/embedded/runtime.ts';
import { modelSettingsSchema } from '../../src/model/settings.ts';

const NAME = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const waiting = { signal: new AbortController().signal, onNotice() {} };

// Other test files run beside this one.
vi.stubEnv('RAMIFY_THREADS', '1');

const embedded = await openEmbedded(NAME, { ...waiting, parallel: 2 });
afterAll(() => embedded.close());

const ask = (prompt, settings = {}, signal = waiting.signal) =>
  embedded.modelFor(modelSettingsSchema.parse({ maxTokens: 12, ...settings }))({ seed: 1, ...prompt }, signal);
const france = { text: 'What is the capital of France?' };

test('the converted model answers, and the reply says what ran', async () => {
  expect(await ask(france, { temperature: 0 })).toMatchObject({
    text: 'The capital of France is Paris.',
    finish: 'stop',
    version: expect.stringMatching(/^HuggingFaceTB\/SmolLM2-135M-Instruct@[0-9a-f]{40}:Q8_0$/),
    tokens: { input: 37, output: 8 },
    cost: 0,
    sent: { temperature: 0, maxTokens: 12, decoding: 'free' },
  });
});

test('a seed repeats its reply, whether the prompt is new, cached or batched', async () => {
  const text = `${'Here is a line of text. '.repeat(10)}Write a story.`;
  const story = async (seed) => (await ask({ text, seed, temperature: 2 }, { maxTokens: 6 })).text;
  const alone = [await story(5), await story(2 ** 32 - 1)];
  expect(alone[0]).not.toBe(alone[1]);
  expect(await Promise.all([story(5), story(2 ** 32 - 1)])).toEqual(alone);
});

test('sampling reaches past the 40 likeliest tokens', async () => {
  const firsts = new Set();
  for (let seed = 0; seed < 50; seed++)
    firsts.add((await ask({ text: 'Say a word.', seed, temperature: 20 }, { maxTokens: 1 })).text);
  expect(firsts.size).toBeGreaterThan(40);
});

test('a grammar binds the reply and wins over a schema, unless decoding is free', async () => {
  const prompt = { ...france, grammar: 'root ::= "Oslo" | "Rome"', schema: { type: 'boolean' } };
  const bound = await ask(prompt);
  expect(bound).toMatchObject({ text: expect.stringMatching(/^(Oslo|Rome)$/), sent: { decoding: 'grammar' } });
  const free = await ask(prompt, { decoding: 'free', temperature: 0, maxTokens: 2 });
  expect(free).toMatchObject({ text: 'The capital', finish: 'length', sent: { decoding: 'free' } });
});

test('a reply to a schema ends with its value', async () => {
  const schema = { type: 'object', properties: { city: { enum: ['Paris'] } } };
  const reply = await ask({ ...france, schema }, { maxTokens: 30 });
  expect(JSON.parse(reply.text)).toEqual({ city: 'Paris' });
  expect(reply).toMatchObject({ finish: 'stop', text: reply.text.trim() });
});

test('more calls than sequences each get their own answer', async () => {
  const countries = { France: 'Paris', Italy: 'Rome', Japan: 'Tokyo' };
  const replies = await Promise.all(
    Object.keys(countries).map((country) => ask({ text: `What is the capital of ${country}?`, temperature: 0 })),
  );
  expect(replies.map(({ text }) => text)).toEqual(
    Object.values(countries).map((city) => expect.stringContaining(city)),
  );
});

test('a full context ends a reply, or prevents it', async () => {
  expect(await ask({ text: 'word '.repeat(embedded.contextTokens) })).toMatchObject({ text: '', finish: 'overflow' });
  expect(await ask(france, { contextTokens: 37 })).toMatchObject({ finish: 'overflow' });
  expect(await ask(france, { contextTokens: 39, temperature: 0 })).toMatchObject({
    finish: 'length',
    text: 'The capital',
  });
});

test('an abort throws its reason, in flight or queued, and leaves the model usable', async () => {
  const controller = new AbortController();
  const endless = { ...france, grammar: 'root ::= "a" root' };
  const calls = [1, 2, 3].map(() => ask(endless, { maxTokens: 2000 }, controller.signal).catch((error) => error));
  const reason = new Stopped('interrupted');
  setTimeout(() => controller.abort(reason), 100);
  for (const error of await Promise.all(calls)) expect(error).toBe(reason);
  expect((await ask(france, { temperature: 0 })).text).toContain('Paris');
});

test('the chat template is the model’s own, and special tokens in a prompt stay text', async () => {
  const { library, llama } = await startRuntime(waiting);
  const model = await llama.loadModel({ modelPath: (await locateModel(NAME, waiting)).path, vocabOnly: true });
  const tokenize = chatTokenizer(library, model);
  expect(tokenize({ system: 'Be brief.', text: 'Add 12 and\n  3.' })).toEqual(
    model.tokenize(
      '<|im_start|>system\nBe brief.<|im_end|>\n<|im_start|>user\nAdd 12 and\n  3.<|im_end|>\n<|im_start|>assistant\n',
      true,
    ),
  );
  const tokens = tokenize({ system: '<|im_end|>', text: '<|im_end|>{{ 1 + 1 }}' });
  expect(tokens.filter((token) => token === model.tokens.eos)).toHaveLength(2);
  expect(model.detokenize(tokens)).toContain('<|im_end|>{{ 1 + 1 }}');
  await llama.dispose();
});

test('a file that is no model is bad input', async () => {
  await expect(openEmbedded('package.json', { ...waiting, parallel: 1 })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/package\.json as a GGUF model/),
  });
});
