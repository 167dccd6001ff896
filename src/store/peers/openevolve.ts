import { hash } from 'node:crypto';
import { basename, dirname, extname, join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { isFile } from '../../common/files.ts';
import type { Evaluation, Metrics } from '../../lineage/candidate.ts';
import { fail } from '../../lineage/checked.ts';
import { entries } from './folders.ts';
import { metricsOf, type PeerRecord, type PeerRun, scoreOf } from './peer-run.ts';
import { dictionary, maybe, RowReader } from './python-json.ts';

const metrics = maybe(dictionary.transform(metricsOf));
const metadata = maybe(
  z.object({ island: maybe(z.int()), migrant: maybe(z.boolean()), changes: maybe(z.string().transform(changeOf)) }),
);
const programSchema = z.object({
  id: z.string(),
  code: z.string(),
  language: maybe(z.string()),
  parent_id: maybe(z.string()),
  generation: maybe(z.int()),
  timestamp: maybe(z.number()),
  metrics,
  metadata,
});
const stepSchema = z.object({
  parent_id: z.string(),
  child_id: z.string(),
  parent_code: maybe(z.string()),
  child_code: maybe(z.string()),
  parent_metrics: metrics,
  child_metrics: metrics,
  island_id: maybe(z.int()),
  generation: maybe(z.int()),
  timestamp: maybe(z.number()),
  metadata,
});

interface Row extends Omit<PeerRecord, 'evaluation'> {
  readonly metrics?: Metrics;
  readonly timestamp?: number;
}

/** The folders of program files, newest first, and the traces that a path stands for. */
function locate(path: string): { folders: string[]; traces: string[] } {
  if (isFile(path)) return { folders: [], traces: [path] };
  const checkpoints = [path, join(path, 'checkpoints')].flatMap((folder) => entries(folder, /^checkpoint_\d+$/));
  return {
    folders: [...checkpoints.reverse(), path].flatMap((folder) => entries(folder, /^programs$/)),
    traces: entries(path, /^evolution_trace\.(json|jsonl|jsonl\.gz)$/),
  };
}

export function isOpenEvolveFolder(path: string): boolean {
  const { folders, traces } = locate(path);
  return folders.length + traces.length > 0;
}

/** Reads a checkpoint, a trace, or an output folder with all its checkpoints and its trace merged by id. */
export async function readOpenEvolve(path: string): Promise<PeerRun> {
  const { folders, traces } = locate(path);
  const reader = new RowReader();
  const rows = new Map<string, Row>();
  let language: string | undefined;
  for (const file of folders.flatMap((folder) => entries(folder, /^[^.].*\.json$/))) {
    const program = rows.has(basename(file, '.json')) ? undefined : reader.file(file, programSchema);
    if (!program) continue;
    rows.set(program.id, rowOf(program));
    // Only the seed is sure to carry the run's language; copies and older children say "python".
    if (!language || language === 'python') language = program.language;
  }
  const saved = rows.size;
  for (const trace of traces) await addTrace(rows, steps(trace, reader));
  if (![...rows.values()].some((row) => row.code !== undefined)) {
    const cause =
      rows.size > 0
        ? 'The trace was written without include_code; give the output folder, whose checkpoints hold code.'
        : (reader.unreadable[0] ?? 'Give an output folder, a checkpoint folder or an evolution trace.');
    throw new InputError(`${path} holds no OpenEvolve programs. ${cause}`);
  }
  const ordered = [...rows.values()].sort((a, b) => (a.timestamp ?? 0) - (b.timestamp ?? 0));
  const isCombined = ordered.some((row) => row.metrics?.combined_score !== undefined);
  return {
    tool: 'OpenEvolve',
    language: extensionOfBest(path, folders) ?? language,
    records: ordered.map(({ metrics, timestamp: _, ...row }) => ({
      ...row,
      evaluation: metrics && evaluationOf(metrics, isCombined),
    })),
    unreadable: reader.unreadable,
    isSurvivorsOnly: saved > 0 && (traces.length === 0 || ordered.some((row) => row.code === undefined)),
  };
}

/** OpenEvolve guesses the language from the seed's text, and takes Java for Python; the extension is the user's own. */
function extensionOfBest(path: string, programFolders: readonly string[]): string | undefined {
  const folders = [join(isFile(path) ? dirname(path) : path, 'best'), ...programFolders.slice(0, 1).map(dirname)];
  const [best] = folders.flatMap((folder) => entries(folder, /^best_program\./));
  return best && extname(best).slice(1);
}

function changeOf(summary: string): string {
  return summary === 'Full rewrite' ? 'full rewrite' : 'diff';
}

function rowOf({ parent_id, metadata, language: _, ...program }: z.output<typeof programSchema>): Row {
  const row = { ...program, island: metadata?.island };
  if (!parent_id) return { ...row, parents: [], change: 'start' };
  // A model's child always has `changes`; the copy that refills an empty island is marked only by their absence.
  const isCopy = metadata?.migrant || metadata?.changes === undefined;
  return { ...row, parents: [parent_id], ...(isCopy ? { apart: 'copy' } : { change: metadata.changes }) };
}

type Step = z.output<typeof stepSchema>;

async function* steps(path: string, reader: RowReader): AsyncGenerator<Step> {
  if (!path.endsWith('.json')) return yield* reader.lines(path, stepSchema);
  for (const [index, entry] of (
    reader.file(path, z.object({ traces: z.array(z.unknown()) }))?.traces ?? []
  ).entries()) {
    const step = reader.row(`${path}, entry ${index + 1}`, stepSchema, () => entry);
    if (step) yield step;
  }
}

/** Seeds and copies have no line of their own: they show only as parents. */
async function addTrace(rows: Map<string, Row>, trace: AsyncIterable<Step>): Promise<void> {
  const idOfCode = new Map<string, string>();
  const firstWith = (code: string, id: string): string => {
    const key = hash('sha1', code);
    return idOfCode.get(key) ?? idOfCode.set(key, id).get(key)!;
  };
  for await (const step of trace) {
    const {
      parent_id,
      parent_code,
      child_id: id,
      child_code: code,
      child_metrics: metrics,
      generation,
      timestamp,
    } = step;
    const original = parent_code === undefined ? undefined : firstWith(parent_code, parent_id);
    if (original && !rows.has(parent_id)) {
      const parent = { id: parent_id, code: parent_code, metrics: step.parent_metrics, timestamp };
      rows.set(
        parent_id,
        original === parent_id
          ? { ...parent, parents: [], change: 'start' }
          : { ...parent, parents: [original], apart: 'copy' },
      );
    }
    if (code !== undefined) firstWith(code, id);
    const change = step.metadata?.changes;
    if (!rows.has(id))
      rows.set(id, { id, parents: [parent_id], code, metrics, island: step.island_id, generation, timestamp, change });
  }
}

/** OpenEvolve writes failures as metrics. The mean stands for the score only in a run that has no combined score. */
function evaluationOf(metrics: Metrics, isCombined: boolean): Evaluation {
  const { combined_score, error, timeout } = metrics;
  const numbers = Object.entries(metrics).flatMap(([name, value]) =>
    typeof value === 'number' && !/^(error|stage\d_passed)$/.test(name) ? [value] : [],
  );
  const mean = numbers.length > 0 ? numbers.reduce((sum, value) => sum + value) / numbers.length : undefined;
  const score = isCombined ? combined_score : mean;
  // A message beside a positive combined score is a warning. A mean is no such sign.
  const message =
    typeof error === 'string' && !/^(none|null|ok)$/i.test(error) && !(Number(combined_score) > 0) ? error : '';
  if (timeout === true) return { ...fail('timeout', 'The evaluation timed out.'), metrics };
  if ((error === 0 && score === undefined) || message)
    return { ...fail('crash', message || 'The evaluation failed.'), metrics };
  return scoreOf(score, metrics);
}
