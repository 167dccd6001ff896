import { readFileSync } from 'node:fs';
import { packagePath } from '../../src/common/package.ts';
import { Random } from '../../src/common/random.ts';
import { startProvider } from '../../test/support/provider.ts';
import type { Search } from './evolvers.ts';
import type { Usage } from './measure.ts';

export interface Served extends Usage {
  readonly calls: number;
  /** Calls a second, from the first request to the last reply. */
  readonly rate: number;
}

/** Runs a contestant against a stand-in model in this process, whose own work is therefore not counted. */
export async function served(
  reply: (call: number) => string,
  latencySeconds: number,
  run: (url: string) => Promise<Usage>,
): Promise<Served> {
  const server = await startProvider((_prompt, _request, call) => ({
    text: reply(call),
    delay: latencySeconds * 1000,
  }));
  const usage = await run(server.url).finally(server.close);
  const { requests } = server;
  const seconds = (requests.at(-1)!.at - requests[0]!.at) / 1000 + latencySeconds;
  return { ...usage, calls: requests.length, rate: requests.length / seconds };
}

export const modelAt = (url: string): string[] => ['--model', 'compatible:stand-in', '--base-url', url];

export const ISLANDS = 4;
const START = readFileSync(packagePath('bench', 'peers', 'tasks', 'overhead', 'program.py'), 'utf8');

/** A valid program for the task `overhead`, which no other call gets, so that no cache of scores can help. */
export function rewrite(call: number): string {
  const random = new Random(call);
  const weights = [1, 2, 3].map(() => random.float().toFixed(9));
  const padding = `    values = list(values)\n`.repeat(call % 5);
  return START.replace('0.5, 0.5, 0.5', weights.join(', ')).replace('    smoothed = smooth', `${padding}$&`);
}

const ACTIONS = ['MOVE_FORWARD', 'TURN_LEFT', 'TURN_RIGHT'];

/** A gridworld program of about 40 tokens, nearly always a new one. */
export function walk(call: number): string {
  const random = new Random(call);
  const tree = (depth: number): string =>
    depth === 0 || (depth < 3 && random.chance(0.3))
      ? random.pick(ACTIONS)
      : `${random.pick(['PROGN(', 'IF(IS_WALL(LEFT), ', 'IF(IS_EMPTY(FORWARD), '])}${tree(depth - 1)}, ${tree(depth - 1)})`;
  return tree(4);
}

/** Runs one tool on the task `overhead`. Each call must have been one iteration. */
export async function overheadOf(
  tool: (search: Search) => Promise<Usage>,
  size: Pick<Search, 'folder' | 'iterations' | 'inFlight'>,
  latencySeconds = 0,
): Promise<Served> {
  const search = {
    task: 'overhead',
    description: 'Predict the next value.',
    model: 'stand-in',
    islands: ISLANDS,
    ...size,
  };
  const reply = (call: number): string => `\`\`\`python\n${rewrite(call)}\`\`\``;
  const result = await served(reply, latencySeconds, (url) => tool({ ...search, url, shown: [2, 1] }));
  if (result.calls !== size.iterations) throw new Error(`${result.calls} calls for ${size.iterations} iterations.`);
  return result;
}
