import { hash } from 'node:crypto';
import { basename, extname, join } from 'node:path';
import { z } from 'zod';
import { isFile, readText } from '../../common/files.ts';
import type { Evaluation } from '../../lineage/candidate.ts';
import { fail } from '../../lineage/checked.ts';
import { entries } from './folders.ts';
import { metricsOf, type PeerRecord, type PeerRun } from './peer-run.ts';
import { dictionary, maybe, RowReader } from './python-json.ts';
import { dollars, evaluationOf, proposalOf, proposalSchema, totalOf } from './shinka-rows.ts';

const scoresSchema = z.object({
  combined_score: z.unknown().optional(),
  public: maybe(dictionary.transform(metricsOf)),
});
const correctSchema = z.object({ correct: z.coerce.boolean(), error: maybe(z.coerce.string()) });
const attemptSchema = z.object({ llm_cost: dollars, llm_model: maybe(z.string()) });

export function generationsIn(folder: string): string[] {
  return entries(folder, /^gen_\d+$/);
}

/** Reads a result folder that has lost its database. A parent is then known only by its text. */
export function readShinkaFolder(path: string): PeerRun {
  const reader = new RowReader();
  const idOfText = new Map<string, string>();
  const records: PeerRecord[] = [];
  let language: string | undefined;
  for (const folder of generationsIn(path)) {
    const [main, original] = [/^main\.\w+$/, /^original\.\w+$/].map((name) => entries(folder, name)[0]);
    const [code, parentCode] = [main, original].map(
      (file) => file && reader.row(file, z.string(), () => readText(file)),
    );
    const id = basename(folder);
    const generation = Number(id.slice('gen_'.length));
    const parent = (parentCode && idOfText.get(keyOf(parentCode))) ?? `the parent of ${id}`;
    const record = { id, generation, parents: generation > 0 && main ? [parent] : [], ...spendingIn(folder, reader) };
    const failure = optional(join(folder, 'failure.json'), proposalSchema, reader);
    language ??= main && extname(main).slice(1);
    if (failure) records.push({ ...record, ...proposalOf(failure), model: record.model });
    else if (!main) records.push({ ...record, apart: 'no-code', evaluation: fail('no-program', 'It has no program.') });
    else if (code !== undefined) {
      const change = generation === 0 ? 'start' : changeIn(folder);
      records.push({ ...record, code, change, evaluation: evaluationIn(join(folder, 'results'), reader) });
      if (!idOfText.has(keyOf(code))) idOfText.set(keyOf(code), id);
    }
  }
  const remarks = ['There is no database, so islands are unknown and parents were found by their text.'];
  return { tool: 'ShinkaEvolve', language, records, unreadable: reader.unreadable, remarks };
}

/** Patching takes the spaces off the ends of the parent's lines. */
function keyOf(code: string): string {
  const lines = code.trimEnd().split('\n');
  return hash('sha256', lines.map((line) => line.trimEnd()).join('\n'));
}

function optional<T>(path: string, schema: z.ZodType<T>, reader: RowReader): T | undefined {
  return isFile(path) ? reader.file(path, schema) : undefined;
}

function changeIn(folder: string): string | undefined {
  if (isFile(join(folder, 'search_replace.txt'))) return 'diff';
  return isFile(join(folder, 'rewrite.txt')) ? 'full or cross' : undefined;
}

function evaluationIn(results: string, reader: RowReader): Evaluation | undefined {
  const scores = optional(join(results, 'metrics.json'), scoresSchema, reader);
  const check = optional(join(results, 'correct.json'), correctSchema, reader);
  return (
    (scores || check) && evaluationOf(check?.correct ?? false, scores?.combined_score, scores?.public, check?.error)
  );
}

function spendingIn(folder: string, reader: RowReader): Pick<PeerRecord, 'model' | 'cost'> {
  const attempts = [/^novelty_\d+$/, /^resample_\d+$/, /^patch_\d+$/, /^metadata\.json$/]
    .reduce((folders, name) => folders.flatMap((each) => entries(each, name)), [join(folder, 'attempts')])
    .map((file) => reader.file(file, attemptSchema));
  return { model: attempts.at(-1)?.llm_model, cost: totalOf(attempts.map((attempt) => attempt?.llm_cost)) };
}
