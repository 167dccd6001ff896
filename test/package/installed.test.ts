import { exec } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { code, lines } from '../audit/fixtures.ts';
import { startProvider } from '../support/provider.ts';
import { commands, isSelfContained, scripts, shownFiles } from './manual.ts';

const home = mkdtempSync(join(tmpdir(), 'ramify installed '));
afterAll(() => rmSync(home, { recursive: true, force: true }));

// What npm tells its scripts of this checkout must not reach the project that installs it.
const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(package|config_local)|_API_KEY$/.test(name));
const PATH = [join(home, 'node_modules', '.bin'), process.env.PATH].join(delimiter);
const shell = async (line, cwd = home) =>
  (
    await promisify(exec)(line, {
      cwd,
      env: { ...Object.fromEntries(inherited), PATH, RAMIFY_THREADS: '1' },
      maxBuffer: 1e8,
    })
  ).stdout;
const runOf = async (line) => JSON.parse(await shell(`${line} --json`)).runs[0];

function write(files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
}

beforeAll(async () => {
  write({ 'package.json': '{ "type": "module" }' });
  // RAMIFY_PACKAGE names something else to install, such as a git URL.
  if (!process.env.RAMIFY_PACKAGE) await shell(`npm pack --ignore-scripts --pack-destination "${home}"`, resolve());
  await shell(`npm install --prefer-offline --no-audit ${process.env.RAMIFY_PACKAGE ?? './ramify-*.tgz'}`);
}, 600_000);

describe('the installed package', () => {
  test('is small, with no model runtime until one is used', async () => {
    expect(existsSync(join(home, 'node_modules', 'node-llama-cpp'))).toBe(false);
    expect(Number.parseInt(await shell('du -sm node_modules'), 10)).toBeLessThan(220);
  });

  test('runs a chain on the embedded model', async () => {
    const run = await runOf('ramify chain --model local:HuggingFaceTB/SmolLM2-135M-Instruct --steps 2 --max-depth 4');
    expect(run).toMatchObject({ status: 'complete', steps: 2 });
  });

  test('writes a task that a model can improve', async () => {
    const provider = await startProvider(
      () => '```python\ndef priority(value, weight, room):\n    return value / weight\n```',
    );
    await shell('ramify init "my task"');
    const model = `--model compatible:any --base-url ${provider.url} --operator llm`;
    const run = await runOf(`ramify evolve "my task/task.yaml" --iterations 1 ${model}`).finally(provider.close);
    expect(run.best.program).toContain('value / weight');
  });

  test.each(['bin-packing', 'circle-packing', 'route-planning'])('scores the start of the example %s', async (name) => {
    const model = '--model compatible:any --base-url http://127.0.0.1:1/v1';
    expect((await runOf(`ramify evolve --example ${name} --iterations 0 ${model}`)).best.score).toBeTypeOf('number');
  });

  test('runs the example of the library', async () => {
    expect(await shell('node node_modules/ramify/examples/library/leap-year.js')).toContain('by4(year)');
  });

  test('has types that accept right options and refuse wrong ones', async () => {
    write({
      'typed.ts': `import { chain } from 'ramify';
        const { runs } = await chain({ operator: 'subtree', steps: 5 });
        export const count: number = runs[0]!.uniquePrograms;
        // @ts-expect-error
        await chain({ steps: 'five' });
        // @ts-expect-error
        export const text: string = runs[0]!.uniquePrograms;`,
    });
    const types = `--typeRoots "${resolve('node_modules/@types')}" --types node`;
    const tsc = `"${resolve('node_modules/.bin/tsc')}" --noEmit --strict --module nodenext ${types} typed.ts`;
    expect(await shell(tsc).catch(({ stdout }) => stdout)).toBe('');
  });
});

describe('the manual', () => {
  beforeAll(async () => {
    const log = lines(
      [0, 1].map((id) => ({ id: `${id}`, code: code(id), fitness: id, parent_ids: [], generation: id })),
    );
    const folders = ['openevolve_output', 'results_a', 'results_b', 'exp-05-16'];
    write({ ...shownFiles, ...Object.fromEntries(folders.map((folder) => [`${folder}/log.jsonl`, log])) });
    cpSync('examples/sum-of-squares/data.csv', join(home, 'data.csv'));
    await shell('ramify chain --operator subtree --steps 20 --out DIR');
    cpSync(join(home, 'DIR'), join(home, 'runs/chain-20270102-120000'), { recursive: true });
  });

  test.each(commands.filter(([line]) => isSelfContained(line)))('runs "%s" of %s', async (line) => {
    const before = readdirSync(home).length;
    const printed = await shell(line);
    expect(printed !== '' || readdirSync(home).length > before).toBe(true);
  });

  test('names only flags that exist', async () => {
    const helps = new Map();
    for (const [line, page] of commands) {
      const name = line.split(' ')[1];
      if (!helps.has(name)) helps.set(name, await shell(`ramify ${name} --help`));
      for (const flag of line.match(/(?<= )--[a-z-]+/g) ?? []) expect(helps.get(name), page).toContain(flag);
    }
  });

  test.each(scripts)('runs a script of %s', async (_page, text) => {
    write({ 'script.js': text });
    expect(await shell('node script.js')).not.toBe('');
  });
});
