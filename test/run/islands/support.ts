import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { evolve, exportRun } from '../../../src/index.ts';
import { startProvider } from '../../support/provider.ts';
import { scratch } from '../../support/scratch.ts';

export const program = (value) => `export const value = ${value};\n`;
export const fence = (code, tag = 'js') => `\`\`\`${tag}\n${code}\`\`\``;
export const parentValue = (prompt) => Number([...prompt.matchAll(/value = (-?[\d.]+)/g)].at(-1)[1]);
export const increment = (prompt) => fence(program(parentValue(prompt) + 1));
export const rowsOf = (out) => [...exportRun(out)].map((line) => JSON.parse(line));

export const FILES = {
  'main.js': program(0),
  'evaluate.js': 'export function evaluate({ value }) { return { score: value }; }',
};

export async function serve(respond) {
  const provider = await startProvider(respond);
  onTestFinished(() => provider.close());
  return provider;
}

/** Evolves `main.js` in a new folder. `respond` is given each prompt's text and its number. */
export async function evolveWith(respond, options = {}, files = {}) {
  const folder = scratch({ ...FILES, ...files });
  const out = join(folder, 'out');
  const [prompts, notices] = [[], []];
  const main = async ({ text }) => respond(text, prompts.push(text));
  const hooks = { models: { main, other: main }, onNotice: ({ text }) => notices.push(text) };
  const paths = { program: join(folder, 'main.js'), evaluator: join(folder, 'evaluate.js'), out };
  const config = files['config.yaml'] && join(folder, 'config.yaml');
  const { runs } = await evolve({ ...paths, config, model: 'custom:main', concurrency: 1, ...options }, hooks);
  return { summary: runs[0], runs, folder, out, prompts, notices, hooks };
}
