import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gguf } from '@huggingface/gguf';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DEFAULT_EMBEDDED_MODEL, DEFAULT_REVISION } from '../../src/model/embedded/default.ts';
import { locateModel } from '../../src/model/embedded/locate.ts';
import { QUANTISATIONS } from '../../src/model/embedded/quantise.ts';

const REVISION = 'ab'.repeat(20);
const WEIGHTS = Buffer.from('0123456789'.repeat(10_000));
let [server, cache, files, requests, notices, answer] = [];

beforeEach(async () => {
  files = { 'm-Q4_K_M.gguf': Buffer.from('four'), 'm-Q8_0.gguf': WEIGHTS, 'sub/odd.gguf': Buffer.from('odd') };
  [requests, notices, answer] = [[], [], (response, bytes) => response.end(bytes)];
  server = createServer((request, response) => {
    requests.push(request);
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    if (pathname.includes('/nobody/')) return response.writeHead(401).end();
    if (pathname.includes('/revision/')) return response.end(JSON.stringify({ sha: REVISION }));
    if (pathname.includes('/tree/')) return response.end(JSON.stringify(Object.entries(files).map(listed)));
    const from = Number(/\d+/.exec(request.headers.range) ?? 0);
    response.statusCode = from ? 206 : 200;
    answer(response, files[pathname.replace(/.*\/resolve\/\w+\//, '')].subarray(from));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  cache = mkdtempSync(join(tmpdir(), 'ramify-hub-'));
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${server.address().port}/`);
  vi.stubEnv('HF_TOKEN', 'hf_test');
  vi.stubEnv('RAMIFY_CACHE', cache);
});

afterEach(() => {
  server.close().closeAllConnections();
  rmSync(cache, { recursive: true });
});

const listed = ([path, bytes]) => ({
  path,
  size: bytes.length,
  lfs: { oid: createHash('sha256').update(bytes).digest('hex') },
});
const locate = (name, signal = new AbortController().signal) =>
  locateModel(name, { signal, onNotice: (notice) => notices.push(notice) });
const downloads = () => requests.filter(({ url }) => /\.(gguf|safetensors)$/.test(url));
const failure = (name, cause) => ({
  name,
  message: expect.stringMatching(new RegExp(`${cause}.*--operator subtree`, 's')),
});

test.each([
  ['a/b', 'm-Q8_0.gguf', 'Q8_0'],
  ['a/b:q4_k_m', 'm-Q4_K_M.gguf', 'Q4_K_M'],
  ['a/b/sub/odd.gguf', 'sub/odd.gguf', 'odd'],
])('%s is downloaded once, and then needs no hub', async (name, file, label) => {
  const found = await locate(name);
  expect(found.version).toBe(`a/b@${REVISION}:${label}`);
  expect(readFileSync(found.path).equals(files[file])).toBe(true);
  expect(notices.at(-1)).toMatchObject({ type: 'transfer', done: files[file].length, total: files[file].length });
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill('Bearer hf_test'));
  expect(await locate(name)).toEqual(found);
  expect(requests).toHaveLength(3);
});

test('the default is pinned', async () => {
  await locate(DEFAULT_EMBEDDED_MODEL);
  expect(downloads()[0].url).toContain(`/resolve/${DEFAULT_REVISION}/`);
});

test('two callers at once share one download', async () => {
  const [first, second] = await Promise.all([locate('a/b'), locate('a/b')]);
  expect(first).toEqual(second);
  expect(downloads()).toHaveLength(1);
});

test('a dropped download fails with advice, and the next goes on from there', async () => {
  answer = (response, bytes) =>
    response.write(bytes.subarray(0, 5000), () => setTimeout(() => response.destroy(), 300));
  await expect(locate('a/b')).rejects.toMatchObject(failure('RamifyError', 'Could not download'));
  answer = (response, bytes) => response.end(bytes);
  expect(readFileSync((await locate('a/b')).path).equals(WEIGHTS)).toBe(true);
  expect(downloads()[1].headers.range).toBe('bytes=5000-');
});

test('a damaged download is not kept', async () => {
  answer = (response, bytes) => response.end(Buffer.alloc(bytes.length));
  await expect(locate('a/b')).rejects.toMatchObject(failure('RamifyError', 'damaged'));
  answer = (response, bytes) => response.end(bytes);
  expect(readFileSync((await locate('a/b')).path).equals(WEIGHTS)).toBe(true);
});

test('an abort ends a stalled download with its reason', async () => {
  const controller = new AbortController();
  answer = () => controller.abort('interrupted');
  await expect(locate('a/b', controller.signal)).rejects.toBe('interrupted');
});

test.each([
  ['nobody/b', 'no such model'],
  ['a/b:Q2_K', 'has no Q2_K.*m-Q8_0.gguf'],
  ['models/missing.gguf', 'neither a file'],
  ['llama3', 'neither a file'],
])('%s is bad input', async (name, cause) => {
  await expect(locate(name)).rejects.toMatchObject(failure('InputError', cause));
  expect(readdirSync(cache)).toEqual([]);
});

/** A checkpoint with one tensor, whose row n has the scale 2^n. */
function checkpoint(config = {}) {
  const json = (value) => Buffer.from(JSON.stringify(value));
  const weights = Uint16Array.from(
    new Uint32Array(Float32Array.from({ length: 8 * 32 }, (_, i) => 127 * 2 ** (i >> 5)).buffer),
    (bits) => bits >>> 16,
  );
  const index = json({
    'model.layers.0.self_attn.q_proj.weight': { dtype: 'BF16', shape: [8, 32], data_offsets: [0, 512] },
  });
  return {
    'model.safetensors': Buffer.concat([
      Buffer.from(BigUint64Array.of(BigInt(index.length)).buffer),
      index,
      Buffer.from(weights.buffer),
    ]),
    'config.json': json({
      model_type: 'llama',
      hidden_act: 'silu',
      hidden_size: 32,
      intermediate_size: 32,
      max_position_embeddings: 64,
      num_attention_heads: 2,
      num_key_value_heads: 1,
      num_hidden_layers: 1,
      rms_norm_eps: 1e-5,
      rope_theta: 1e4,
      vocab_size: 3,
      bos_token_id: 2,
      eos_token_id: 2,
      ...config,
    }),
    'tokenizer.json': json({
      added_tokens: [{ id: 2, content: '<end>', special: true }],
      pre_tokenizer: {
        pretokenizers: [
          { type: 'Digits', individual_digits: true },
          { type: 'ByteLevel', use_regex: true },
        ],
      },
      model: { type: 'BPE', vocab: { a: 0, aa: 1 }, merges: [['a', 'a']] },
    }),
    'tokenizer_config.json': json({ chat_template: '{{ messages }}' }),
  };
}

test('safetensors become a GGUF file, with the halves of each rotary head zipped', async () => {
  files = checkpoint();
  const { path } = await locate('a/b');
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  expect(metadata).toMatchObject({ 'tokenizer.ggml.tokens': ['a', 'aa', '<end>'], 'tokenizer.ggml.merges': ['a a'] });
  expect(tensorInfos).toMatchObject([{ name: 'blk.0.attn_q.weight', shape: [32n, 8n] }]);
  const data = readFileSync(path).subarray(Number(tensorDataOffset));
  const scaleExponents = Array.from({ length: 8 }, (_, row) => (data.readUInt16LE(34 * row) >> 10) - 15);
  expect(scaleExponents).toEqual([0, 2, 1, 3, 4, 6, 5, 7]);
  expect(readdirSync(dirname(path))).toHaveLength(1);
});

test.each([
  { model_type: 'qwen2' },
  { rope_scaling: { factor: 8 } },
  { attention_bias: true },
  { torch_dtype: 'float16' },
])('a checkpoint with %j is refused before its weights are fetched', async (config) => {
  files = checkpoint(config);
  await expect(locate('a/b')).rejects.toMatchObject(failure('InputError', Object.keys(config)[0]));
  expect(downloads()).toEqual([]);
});

test('quantised blocks have llama.cpp’s layout', () => {
  const block = (...leading) => Float32Array.from({ length: 32 }, (_, i) => leading[i] ?? 0);
  expect([...QUANTISATIONS.Q8_0.encode(block(127, -1.4, 2.6)).subarray(0, 6)]).toEqual([0, 0x3c, 127, 255, 3, 0]);
  expect([...QUANTISATIONS.Q4_0.encode(block(8, -8, 1)).subarray(0, 6)]).toEqual([0, 0xbc, 0x80, 0x8f, 0x87, 0x88]);
  expect([...QUANTISATIONS.Q8_0.encode(block())]).toEqual(Array(34).fill(0));
});
