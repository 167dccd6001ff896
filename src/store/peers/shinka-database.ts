import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { z } from 'zod';
import { InputError, messageOf } from '../../common/errors.ts';
import { isFile } from '../../common/files.ts';
import { metricsOf, type PeerRecord, type PeerRun } from './peer-run.ts';
import { dictionary, maybe, parsePythonJson, RowReader } from './python-json.ts';
import { evaluationOf, proposalOf, proposalSchema } from './shinka-rows.ts';

function json<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return maybe(z.string().transform((text) => (text ? parsePythonJson(text) : null))).pipe(maybe(schema));
}

const programSchema = z.object({
  id: z.string(),
  code: z.instanceof(Uint8Array).transform((bytes) => Buffer.from(bytes).toString()),
  language: z.string(),
  parent_id: maybe(z.string()),
  generation: z.int(),
  island_idx: maybe(z.int()),
  combined_score: z.unknown(),
  correct: z.coerce.boolean(),
  public_metrics: json(dictionary.transform(metricsOf)),
  migration_history: json(z.array(z.object({ from: maybe(z.int()) }))),
  metadata: json(
    proposalSchema.extend({
      _original_program_id: maybe(z.string()),
      _spawned_from_program_id: maybe(z.string()),
    }),
  ),
});
// The driver cuts text at a NUL, so code is fetched as bytes.
const PROGRAMS = `SELECT id, CAST(code AS BLOB) AS code, language, parent_id, generation, island_idx, combined_score,
  correct, public_metrics, migration_history, metadata FROM programs`;
const attemptSchema = z.object({ generation: z.int(), details: json(proposalSchema) });

/** Reads a copy, with its write-ahead log: even a read-only connection would leave files in the user's folder. */
export function readShinkaDatabase(path: string): PeerRun {
  const scratch = mkdtempSync(join(tmpdir(), 'ramify-audit-'));
  const copy = join(scratch, 'programs.sqlite');
  let database: DatabaseSyncInstance | undefined;
  try {
    copyFileSync(path, copy);
    if (isFile(`${path}-wal`)) copyFileSync(`${path}-wal`, `${copy}-wal`);
    database = new DatabaseSync(copy);
    return readTables(database, path);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Cannot read ${path} as a ShinkaEvolve database: ${messageOf(error)}.`);
  } finally {
    database?.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

function readTables(database: DatabaseSyncInstance, path: string): PeerRun {
  const reader = new RowReader();
  const records: PeerRecord[] = [];
  let language: string | undefined;
  const programs = database.prepare(PROGRAMS);
  for (const row of programs.iterate()) {
    const program = reader.row(`${path}, program ${row.id}`, programSchema, () => row);
    if (program) records.push(recordOf(program));
    language ??= program?.language;
  }
  const failed = new Set(records.filter(({ apart }) => apart === 'no-code').map(({ generation }) => generation));
  const hasAttempts = database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'attempt_log'").get();
  for (const row of hasAttempts ? database.prepare('SELECT id, generation, details FROM attempt_log').all() : []) {
    const { generation, details } = reader.row(`${path}, attempt ${row.id}`, attemptSchema, () => row) ?? {};
    if (details?.node_kind !== 'failed_proposal' || failed.has(generation)) continue;
    const parents = details.parent_id ? [details.parent_id] : [];
    records.push({ id: `attempt ${row.id}`, parents, generation, ...proposalOf(details) });
  }
  records.sort((a, b) => a.generation! - b.generation!);
  return { tool: 'ShinkaEvolve', language, records, unreadable: reader.unreadable };
}

function recordOf(program: z.output<typeof programSchema>): PeerRecord {
  const { id, code, generation, parent_id, metadata } = program;
  const record = {
    id,
    code,
    generation,
    // Migration moves a row, and a program is credited to the island where it was made.
    island: program.migration_history?.[0]?.from ?? program.island_idx,
    evaluation: evaluationOf(program.correct, program.combined_score, program.public_metrics),
  };
  // A copy also carries its original's cost, which must not count twice.
  const original = metadata?._spawned_from_program_id ?? metadata?._original_program_id;
  if (original) return { ...record, parents: [original], apart: 'copy' };
  const proposal = { ...record, parents: parent_id ? [parent_id] : [], ...(metadata && proposalOf(metadata)) };
  return generation === 0 && !parent_id ? { ...proposal, change: 'start' } : proposal;
}
