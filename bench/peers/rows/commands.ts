// Every command that no other row times, small and large, from the command line and through the library.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../../src/common/package.ts';
import { startProvider } from '../../../test/support/provider.ts';
import { measure, ramify } from '../measure.ts';
import type { Row } from '../row.ts';
import { walk } from '../stand-in.ts';
import { figure, markdown } from '../table.ts';

type Options = Record<string, string | number>;

/** One job both ways: the command's arguments, and the library's function with its own. */
interface Job {
  readonly command: readonly (string | number)[];
  readonly call: readonly [name: string, ...args: unknown[]];
  /** A stored run, of which each way gets a copy named `run`. */
  readonly run?: string;
}

const flagsOf = (options: Options): (string | number)[] =>
  Object.entries(options).flatMap(([key, value]) => [`--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`, value]);

function starting(name: string, options: Options, input: Options = {}): Job {
  return { command: [name, ...Object.values(input), ...flagsOf(options)], call: [name, { ...input, ...options }] };
}

function reading(name: string, run: string, options: Options = {}): Job {
  const call: Job['call'] = name === 'export' ? ['exportRun', 'run', options.format] : [name, 'run', options];
  return { command: [name, 'run', ...flagsOf(options)], call, run };
}

/** Ends `ramify view` once the address that it prints has served its page. */
const FIRST_PAGE = 'console.log = async (url) => (await fetch(url)).text().then(() => process.exit())';

export default {
  async run({ folder }) {
    const server = await startProvider((_prompt, _request, call) => walk(call));
    const model = { model: 'compatible:stand-in', baseUrl: server.url };
    const stored = async ({ command }: Job): Promise<string> => {
      const out = folder();
      await ramify([...command, '--out', out]);
      return out;
    };
    const cellsOf = async ({ command, call: [name, ...args], run }: Job): Promise<string[]> => {
      const [cwd, other] = [folder(), folder()];
      if (run) for (const place of [cwd, other]) cpSync(run, join(place, 'run'), { recursive: true });
      const env = name === 'view' ? { NODE_OPTIONS: `--import "data:text/javascript,${FIRST_PAGE}"` } : {};
      const { cpu, megabytes } = await ramify(command, { cwd, env });
      const script = packagePath('bench', 'peers', 'library-call.mjs');
      const { stdout } = await measure([process.execPath, script, name, JSON.stringify(args)], { cwd: other });
      return [`${figure(cpu)} s, ${figure(megabytes)} MB`, `${figure(Number(stdout))} s`];
    };
    const rows: string[][] = [];
    const time = async <Size>(title: string, sizes: Size[], job: (size: Size) => Job | Promise<Job>): Promise<void> => {
      const cells: string[] = [];
      for (const size of sizes) cells.push(...(await cellsOf(await job(size))));
      rows.push([title, ...cells]);
      console.error(`  ${title}: ${cells.join('; ')}`);
    };
    const studies = (file: string): string => packagePath('examples', 'studies', file);
    const chain = (steps: number, more = {}): Job => starting('chain', { ...model, steps, ...more });

    try {
      await time('`chain`, 30 and 2,000 steps', [30, 2000], chain);
      await time('`chain --operator subtree`, 300 and 30,000 steps', [300, 30_000], (steps) =>
        starting('chain', { operator: 'subtree', steps }),
      );
      await time('`study`, 4 prompts of 10 and 100 steps', [10, 100], (steps) =>
        starting('study', { ...model, steps }, { file: studies('four-prompts.yaml') }),
      );
      await time('`race`, 4 and 50 instructions', ['four-instructions.txt', 'instructions.txt'], (file) =>
        starting('race', { ...model, steps: 40 }, { instructions: studies(file) }),
      );
      await time("`resume`, a chain's last 10 of 30 and 2,000 steps", [30, 2000], async (steps) =>
        reading('resume', await stored(chain(steps, { maxCalls: steps - 10 })), { maxCalls: steps }),
      );
      const runs: string[] = [];
      for (const population of [20, 2000])
        runs.push(await stored(starting('evolve', { example: 'forage', method: 'gp', population, generations: 10 })));
      const of = 'foraging, population 20 and 2,000';
      await time(`\`replay\`, ${of}`, runs, (run) => reading('replay', run));
      for (const format of ['jsonl', 'csv', 'graphml'])
        await time(`\`export\` as ${format}, ${of}`, runs, (run) => reading('export', run, { format }));
      await time(`\`view\`, first page, ${of}`, runs, (run) => reading('view', run));
      await time('`prompts`, the list and one', [[], ['improve']], (name) => ({
        command: ['prompts', ...name],
        call: [name.length > 0 ? 'builtInTemplate' : 'templateNames', ...name],
      }));
    } finally {
      await server.close();
    }
    const header = ['CPU, one round', 'Small: command', 'Small: library', 'Large: command', 'Large: library'];
    console.log(`${markdown(header, rows)}\n`);
    return [];
  },
} satisfies Row;
