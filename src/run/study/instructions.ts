import { statSync } from 'node:fs';
import { representativesOf } from '../../analysis/study/representatives.ts';
import { InputError } from '../../common/errors.ts';
import { listedLines } from '../../common/files.ts';
import { MAX_MEGABYTES } from '../../common/limits.ts';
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
  const instructions = numbered(Array.from(listedLines(source, MAX_MEGABYTES.text), ([line]) => line));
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

function representatives(runs: readonly Run[], folder: string): Instruction[] {
  if (runs.some(({ status }) => status === 'stopped' || status === 'unfinished'))
    throw new InputError(`The study in ${folder} is not finished. Finish it first: ramify resume ${folder}`);
  const picks = representativesOf(runs);
  if (picks.length === 0)
    throw new InputError(`Four instructions are to be picked from ${folder}, but it has complete chains of fewer.`);
  return picks.map(({ role, instruction }) => ({ text: instruction, name: `${role}: ${shortened(instruction)}` }));
}
