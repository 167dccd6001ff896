import { statSync } from 'node:fs';
import { InputError } from '../../common/errors.ts';
import { readText } from '../../common/files.ts';
import { excerpt } from '../../common/suggest.ts';
import type { Run } from '../../lineage/run.ts';
import { readRuns } from '../../store/reader.ts';

export interface Instruction {
  readonly text: string;
  /** Short, for a cell's label. */
  readonly name: string;
}

const NAME_LENGTH = 40;

/** `source` is a list, a text file with one a line, or the folder of an earlier study. */
export function instructionsFrom(source: unknown): Instruction[] {
  if (Array.isArray(source) && source.every((text) => typeof text === 'string')) return numbered(source);
  if (typeof source !== 'string') {
    throw new InputError("instructions: expected a list of sentences, a text file or an earlier study's folder.");
  }
  if (statSync(source, { throwIfNoEntry: false })?.isDirectory()) return representatives(readRuns(source), source);
  const lines = readText(source, 4).split(/[\r\n]+/);
  const instructions = numbered(lines.filter((line) => !/^\s*(#|$)/.test(line)));
  if (instructions.length === 0) throw new InputError(`${source} holds no instruction. Write one on each line.`);
  return instructions;
}

function numbered(lines: readonly string[]): Instruction[] {
  const texts = [...new Set(lines.map((line) => line.trim()))];
  return texts.map((text, index) => ({ text, name: `#${index + 1} ${shortened(text)}` }));
}

export function shortened(text: string): string {
  return excerpt(text.replace(/\s+/g, ' '), NAME_LENGTH);
}

/**
 * The four of Table 3 in "Mutation Without Variation", by their means over the complete chains.
 * Where one instruction would fill two roles, the later role goes to the next in line.
 */
function representatives(runs: readonly Run[], folder: string): Instruction[] {
  const chains = new Map<string, Run[]>();
  for (const run of runs) {
    const { instruction } = run.settings;
    if (run.isChain && run.status === 'complete' && typeof instruction === 'string')
      chains.set(instruction, [...(chains.get(instruction) ?? []), run]);
  }
  if (runs.some(({ status }) => status === 'stopped' || status === 'unfinished'))
    throw new InputError(`The study in ${folder} is not finished. Finish it first: ramify resume ${folder}`);
  if (chains.size < 4) {
    throw new InputError(
      `Four instructions are to be picked from ${folder}, but it has complete chains of ${chains.size}.`,
    );
  }
  const ranked = (level: 'canonical' | 'skeleton'): string[] =>
    [...chains]
      .map(([text, own]) => {
        const counts = own.map(({ candidates }) => new Set(candidates.map(({ program }) => program[level])).size);
        return { text, mean: counts.reduce((sum, count) => sum + count) / counts.length };
      })
      .sort((a, b) => a.mean - b.mean)
      .map(({ text }) => text);
  const byPrograms = ranked('canonical');
  const offCentre = (text: string): number => Math.abs(byPrograms.indexOf(text) - (byPrograms.length - 1) / 2);
  const taken = new Set<string>();
  const pick = (role: string, line: readonly string[]): Instruction => {
    const text = line.find((other) => !taken.has(other))!;
    taken.add(text);
    return { text, name: `${role}: ${shortened(text)}` };
  };
  const most = pick('max', byPrograms.toReversed());
  const fewest = [pick('prog-min', byPrograms), pick('skel-min', ranked('skeleton'))];
  const median = pick(
    'median',
    byPrograms.toSorted((a, b) => offCentre(a) - offCentre(b)),
  );
  return [most, median, ...fewest];
}
