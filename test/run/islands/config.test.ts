import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { evolve } from '../../../src/index.ts';
import { planIslands } from '../../../src/run/islands/plan.ts';
import { ramify } from '../../support/cli.ts';
import { scratch } from '../../support/scratch.ts';
import { evolveWith, FILES, increment, serve } from './support.ts';

const KEY = 'literal-0123456789';
const withLlm = (llm) => ({ 'config.yaml': JSON.stringify({ max_iterations: 2, llm }) });
const keysSentTo = ({ requests }) => [...new Set(requests.map(({ headers }) => headers.authorization))];

async function planOf(config, options = {}) {
  const folder = scratch({ ...FILES, 'config.yaml': config });
  const paths = { program: 'main.js', evaluator: 'evaluate.js', config: 'config.yaml' };
  const given = Object.fromEntries(Object.entries(paths).map(([key, name]) => [key, join(folder, name)]));
  const notices = [];
  const { runs } = await planIslands({ ...given, ...options }, { onNotice: ({ text }) => notices.push(text) });
  return { ...runs[0].plan, notices };
}

test("follows OpenEvolve's config, lets flags win, and names the rest", async () => {
  const config = `\ufeffmax_iterations: 7\r
log_dir: null
diff_based_evolution: no
early_stopping_patience: 3
llm: { api_base: "http://127.0.0.1:1/v1", temperature: 0.3, top_p: 0.9, models: [{ name: a, weight: 3, max_tokens: 99 }, { name: b }] }
prompt: { system_message: Pack well. }
database: { num_islands: 2, population_size: 10, feature_dimensions: [score], feature_bins: { score: 4 }, archive_size: 5 }
evaluator: { timeout: 9, parallel_evaluations: 2 }`;
  expect(await planOf(config, { timeout: 5 })).toMatchObject({
    search: { iterations: 7, patience: 3, islands: 2, islandSize: 5, features: [{ name: 'score', bins: 4 }] },
    variation: { description: 'Pack well.', editFormat: 'rewrite', panels: [{ weight: 3 }, { weight: 1 }] },
    models: [{ model: 'compatible:a', temperature: 0.3, maxTokens: 99 }, { model: 'compatible:b' }],
    evaluation: { limits: { timeout: 5 }, concurrency: 2 },
    notices: ['These settings are not honoured: llm.top_p, database.archive_size.'],
  });
  expect((await planOf(config, { primaryModel: 'c' })).models).toMatchObject([{ model: 'compatible:c' }]);
});

test("follows ShinkaEvolve's config", async () => {
  const config = `evo_config: { num_generations: 11, llm_models: ["local/q@http://127.0.0.1:1/v1"], patch_types: [full, cross], patch_type_probs: [0.75, 0.25], meta_rec_interval: 5 }
job_config: { time: "00:01:30" }`;
  expect(await planOf(config)).toMatchObject({
    search: { iterations: 10, crossover: 0.25 },
    variation: { editFormat: 'rewrite' },
    models: [{ model: 'compatible:q', baseUrl: 'http://127.0.0.1:1/v1' }],
    evaluation: { limits: { timeout: 90 } },
    notices: [expect.stringContaining('evo_config.meta_rec_interval')],
  });
});

test.each([
  ['local/q@http://127.0.0.1:1/v1?api_key_env=TEST_KEY', 'q', 'http://127.0.0.1:1/v1', 'TEST_KEY'],
  ['local/q@http://127.0.0.1:1/v1', 'q', 'http://127.0.0.1:1/v1', 'LOCAL_OPENAI_API_KEY'],
  ['qwen/qwen3-coder', 'qwen/qwen3-coder', 'https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY'],
  ['openrouter/qwen/qwen3-coder', 'qwen/qwen3-coder', 'https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY'],
])("finds the server and key of ShinkaEvolve's %s", async (given, name, baseUrl, apiKeyEnv) => {
  vi.stubEnv(apiKeyEnv, KEY);
  const config = `evo: { llm_models: ["${given}"], llm_kwargs: { max_tokens: [99, 50] }, patch_type_probs: [0.8, 0, 0.2] }`;
  expect(await planOf(config, { maxCalls: 1 }).finally(vi.unstubAllEnvs)).toMatchObject({
    models: [{ model: `compatible:${name}`, baseUrl, apiKeyEnv, maxTokens: 99 }],
    search: { crossover: 0.2 },
    variation: { editFormat: 'diff' },
  });
});

test("a model of OpenEvolve's that runs through Claude Code is not taken for one of OpenAI's", async () => {
  await expect(planOf('llm: { provider: claude_code, models: [{ name: sonnet }] }')).rejects.toThrow('Claude Code CLI');
});

test.each([KEY, `\${TEST_KEY}`])('the key %s goes to its own server alone, and is never stored', async (key) => {
  vi.stubEnv('TEST_KEY', KEY);
  vi.stubEnv('OPENAI_API_KEY', 'openai-0123456789');
  const [own, other] = [await serve(increment), await serve(increment)];
  const llm = { api_base: own.url, api_key: key, models: [{ name: 'a' }, { name: 'b', api_base: other.url }] };
  const options = { model: undefined, maxCalls: 99, iterations: 10 };
  const { out, notices } = await evolveWith(null, options, withLlm(llm));
  await evolveWith(null, { ...options, apiBase: other.url }, withLlm(llm));
  await evolveWith(null, { model: 'compatible:c', baseUrl: other.url }, withLlm(llm));
  vi.unstubAllEnvs();
  expect([keysSentTo(own), keysSentTo(other)]).toEqual([[`Bearer ${KEY}`], [undefined]]);
  const files = readdirSync(out, { withFileTypes: true }).filter((entry) => entry.isFile());
  for (const text of [...notices, ...files.map(({ name }) => readFileSync(join(out, name), 'latin1'))])
    expect(text.includes(KEY)).toBe(false);
});

test('a fault in a config is named, and its lines are not quoted', async () => {
  const error = await planOf(`llm:\n  api_key: ${KEY}: x\n`).catch((thrown) => thrown);
  expect(error.message).toMatch(/not valid YAML.*line 2/);
  expect(error.message).not.toContain(KEY);
  await expect(planOf('database: { num_islands: 0 }')).rejects.toThrow('database.num_islands');
});

test('a resume in a new process finds the key that the config holds', async () => {
  const own = await serve(increment);
  const folder = scratch({ ...FILES, ...withLlm({ api_base: own.url, api_key: KEY, primary_model: 'a' }) });
  await ramify(folder, ['evolve', 'main.js', 'evaluate.js', '-c', 'config.yaml', '--max-calls', 1, '-o', 'out']);
  const { json } = await ramify(folder, ['resume', 'out', '--max-calls', 9, '--json']);
  expect([json.runs[0].status, keysSentTo(own)]).toEqual(['complete', [`Bearer ${KEY}`]]);
});

test("a task's command runs in the task file's folder", async () => {
  const folder = scratch({ 'task.yaml': 'program: src/value.txt\nscore: cat src/value.txt', 'src/value.txt': '3\n' });
  const options = { task: join(folder, 'task.yaml'), model: 'custom:m', iterations: 0, out: join(folder, 'out') };
  expect((await evolve(options, { models: { m: async () => '' } })).runs[0].best.score).toBe(3);
});
