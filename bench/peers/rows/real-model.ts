// npm run bench -- real-model --base-url URL --model NAME. Each finished search is kept in --keep, and is not run again.
// OpenEvolve has no sandbox: it runs what the model writes with all your rights.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { mean } from 'simple-statistics';
import { z } from 'zod';
import { readRuns } from '../../../src/store/reader.ts';
import { startProvider } from '../../../test/support/provider.ts';
import { runOpenEvolve, runRamify, type Search } from '../evolvers.ts';
import type { Row } from '../row.ts';
import { figure, markdown } from '../table.ts';

const TASKS = {
  forecast:
    'forecast(sales) predicts the next day from a list of daily sales, which grow slowly, repeat each week and are noisy. ' +
    'Make its error smaller.',
  dispatch:
    'One machine always takes the waiting job with the highest priority(length, weight, due, now). ' +
    'Make the sum of weight times lateness smaller.',
};
const ANSWER = 'Answer with a short Python function in one code fence, with no comments and no explanation.';

/** A score, and the number of calls after which the tool had it. */
type Scores = [calls: number, score: number][];

async function scoresOfRamify(search: Search, operator: string): Promise<Scores> {
  const limits = { maxCalls: search.iterations, iterations: 10 * search.iterations };
  const out = join(search.folder, 'out');
  // A search that gives up after many useless replies keeps the best that it had.
  await runRamify(search, { operator, ...limits, crossover: 0 }).catch((error) => {
    if (!/iterations in a row/.test(error.message)) throw error;
  });
  const { candidates, calls } = readRuns(out)[0]!;
  return candidates.flatMap(({ request = -1, evaluation }) =>
    evaluation?.ok ? [[calls.filter((call) => call.request <= request).length, evaluation.score]] : [],
  );
}

async function scoresOfOpenEvolve(search: Search): Promise<Scores> {
  const trace = join(search.folder, 'trace.jsonl');
  const evolution_trace = { enabled: true, output_path: trace, include_prompts: false, buffer_size: 1 };
  // Most parents come from the archive, so a small one spends few calls on the best programs.
  await runOpenEvolve(search, { archive_size: 5 }, { evolution_trace });
  const steps = readFileSync(trace, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return [
    [0, steps[0].parent_metrics.combined_score],
    ...steps.map((step): Scores[number] => [step.iteration, step.child_metrics.combined_score ?? 0]),
  ];
}

const TOOLS = {
  openevolve: scoresOfOpenEvolve,
  llm: (search: Search) => scoresOfRamify(search, 'llm'),
  explore: (search: Search) => scoresOfRamify(search, 'explore'),
};
type Tool = keyof typeof TOOLS;

const number = z.coerce.number<string>();
const list = z.string().transform((text) => text.split(','));
const FLAGS = z.object({
  'base-url': z.url(),
  model: z.string(),
  task: z.enum(Object.keys(TASKS) as (keyof typeof TASKS)[]).default('forecast'),
  tools: list.pipe(z.array(z.enum(Object.keys(TOOLS) as Tool[]))).prefault('openevolve,llm,explore'),
  seeds: list.pipe(z.array(number)).prefault('1,2,3'),
  calls: number.default(60),
  'max-tokens': number.default(200),
  temperature: number.default(0.8),
  /** Other programs in a prompt. */
  shown: number.default(1),
  keep: z.string().default('runs/real-model'),
});
type Flags = z.output<typeof FLAGS>;

interface Outcome {
  /** The best score after 0, 1, 2, … calls. */
  readonly best: readonly number[];
  /** The input and output tokens of each call. */
  readonly tokens: readonly (readonly [number, number])[];
}

/** Runs one search through a proxy that counts its calls and tokens. */
async function outcomeOf(tool: Tool, seed: number, folder: string, flags: Flags): Promise<Outcome> {
  const { task, model, calls, temperature } = flags;
  const tokens: [number, number][] = [];
  const proxy = await startProvider(async (_prompt, { body }, call) => {
    try {
      const response = await fetch(`${flags['base-url'].replace(/\/$/, '')}/chat/completions`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        // OpenEvolve sends one seed with every call, so the same prompt would always get the same reply.
        body: JSON.stringify({ ...body, seed: seed * 100_000 + call }),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(text);
      const { usage } = JSON.parse(text);
      tokens.push([usage.prompt_tokens, usage.completion_tokens]);
      process.stderr.write('.');
      return { body: text };
    } catch (error) {
      console.error(error);
      return { status: 400 };
    }
  });
  const scores = await TOOLS[tool]({
    ...{ task, description: `${TASKS[task]} ${ANSWER}`, folder, url: proxy.url, model, seed, temperature },
    ...{ iterations: calls, maxTokens: flags['max-tokens'], inFlight: 1, islands: 1, shown: [flags.shown, 0] },
  }).finally(proxy.close);
  if (tokens.length !== proxy.requests.length || tokens.length > calls)
    throw new Error(`The server answered ${tokens.length} of ${proxy.requests.length} calls, so this search is void.`);
  const bestAfter = (count: number): number => Math.max(...scores.map(([at, score]) => (at <= count ? score : 0)));
  return { best: Array.from({ length: calls + 1 }, (_, count) => bestAfter(count)), tokens };
}

function tableOf(outcomes: ReadonlyMap<string, readonly Outcome[]>, calls: number): string {
  const meanAfter = (runs: readonly Outcome[], count: number): number => mean(runs.map(({ best }) => best[count]!));
  const peer = outcomes.get('openevolve');
  const goal = peer ? meanAfter(peer, calls) : Infinity;
  const marks = [0, 1, 2, 3, 4, 5, 6].map((sixth) => Math.round((sixth * calls) / 6));
  const rows = [...outcomes].map(([tool, runs]) => {
    const needed = runs[0]!.best.findIndex((_, count) => meanAfter(runs, count) >= goal);
    const tokens = runs.flatMap((run) => run.tokens);
    return [
      tool === 'openevolve' ? 'OpenEvolve' : `ramify, \`--operator ${tool}\``,
      ...marks.map((count) => meanAfter(runs, count).toFixed(3)),
      runs.map(({ best }) => best[calls]!.toFixed(3)).join(', '),
      runs.map((run) => run.tokens.length).join(', '),
      [0, 1].map((side) => figure(mean(tokens.map((pair) => pair[side]!)))).join(' + '),
      needed >= 0 ? `${needed}` : peer ? 'not reached' : '',
    ];
  });
  const totals = ['Final, by seed', 'Calls made', 'Tokens a call, in + out', "Calls to OpenEvolve's final mean"];
  return markdown(['Mean best score after calls', ...marks.map(String), ...totals], rows);
}

export default {
  peers: ['openevolve'],
  isOptional: true,
  flags: Object.fromEntries(Object.keys(FLAGS.shape).map((name) => [name, { type: 'string' } as const])),
  async run(bench) {
    const flags = FLAGS.parse(bench.flags);
    const { task, model, calls, temperature, shown } = flags;
    // Searches with other settings are kept apart.
    const home = resolve(
      flags.keep,
      encodeURIComponent([task, model, calls, flags['max-tokens'], temperature, shown].join('_')),
    );
    const outcomes = new Map<string, Outcome[]>();
    for (const seed of flags.seeds)
      for (const tool of flags.tools) {
        const folder = join(home, `${tool}-${seed}`);
        if (!existsSync(`${folder}.json`)) {
          process.stderr.write(`  ${tool}, seed ${seed} `);
          rmSync(folder, { recursive: true, force: true });
          mkdirSync(folder, { recursive: true });
          const outcome = await outcomeOf(tool, seed, folder, flags);
          writeFileSync(`${folder}.json`, JSON.stringify(outcome));
          console.error(` ${outcome.best.at(-1)}`);
        }
        outcomes.set(tool, [...(outcomes.get(tool) ?? []), JSON.parse(readFileSync(`${folder}.json`, 'utf8'))]);
      }
    console.log(`${tableOf(outcomes, calls)}\n\n${task}, ${model}, seeds ${flags.seeds.join(', ')}.`);
    return [];
  },
} satisfies Row;
