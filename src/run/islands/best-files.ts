import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, RamifyError } from '../../common/errors.ts';
import type { SourceLanguage } from '../../language/source/source-language.ts';
import type { Scored } from '../../search/islands/features.ts';

/** The folder, within the store's, that holds the best program of the run with this id. */
export function bestFolderName(run: number): string {
  return run === 0 ? 'best' : `best-${run}`;
}

/** The score of the program that `folder` holds. */
export function savedScore(folder: string): number {
  const record = `${folder}.json`;
  return existsSync(record) ? JSON.parse(readFileSync(record, 'utf8')).score : -Infinity;
}

/** Writes a program's files, and its score beside their folder. No reader sees half a file. Returns the main one's path. */
export function saveBest(folder: string, language: SourceLanguage, { id, program, evaluation }: Scored): string {
  const record = JSON.stringify({ id, score: evaluation.score, metrics: evaluation.metrics }, null, 2);
  const files = Object.entries(language.filesOf(program)).map(([name, text]) => [join(folder, name), text] as const);
  files.push([`${folder}.json`, `${record}\n`]);
  try {
    for (const [path, text] of files) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(`${path}.part`, text);
    }
    for (const [path] of files) renameSync(`${path}.part`, path);
  } catch (error) {
    throw new RamifyError(`Cannot write the best program to ${folder}: ${messageOf(error)}`);
  }
  return files[0]![0];
}
