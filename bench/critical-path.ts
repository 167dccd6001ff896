// llm-variation at the paper's size, against a stand-in model that takes 1 s. Usage: npx tsx bench/critical-path.ts
import { setTimeout as sleep } from 'node:timers/promises';
import type { Candidate, Prompt } from '../src/index.ts';
import { search } from './support.ts';

let written = 0;
async function standIn({ text }: Prompt): Promise<string> {
  await sleep(1000);
  const program = (): string => `x0 * x1 + ${++written}`;
  return JSON.stringify(text.includes('"programs"') ? { programs: [program(), program()] } : { program: program() });
}

const options = { example: 'sum-of-squares', method: 'llm-variation', model: 'custom:stand-in' };

const { candidates, calls, seconds } = await search(options, undefined, { models: { 'stand-in': standIn } });

// A generation must wait for its longest line of calls: a mutation of a child of crossover makes two.
const byId = new Map(candidates.map((candidate) => [candidate.id, candidate]));
const callsBehind = ({ generation, parents: [parent] }: Candidate): number =>
  parent !== undefined && byId.get(parent)!.generation === generation ? 2 : 1;
const longest = new Map<number | undefined, number>();
for (const one of candidates) longest.set(one.generation, Math.max(longest.get(one.generation) ?? 0, callsBehind(one)));
const path = [...longest.values()].reduce((sum, length) => sum + length);
console.log(
  `${calls.length} calls in ${seconds.toFixed(1)} s: ${(seconds / path).toFixed(3)} of the ${path} s critical path.`,
);
