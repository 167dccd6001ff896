import Papa from 'papaparse';
import type { Run } from '../lineage/run.ts';

/** A candidate as it is exported. */
export interface ExportRow {
  readonly run: number;
  readonly id: number;
  readonly parents: readonly number[];
  readonly operator: string;
  /** `accepted`, or the kind of failure. */
  readonly outcome: string;
  readonly program: string | null;
  readonly score: number | null;
  readonly skeleton: string | null;
  /** The fitted or simplified program that earned the score. */
  readonly refined: string | null;
  readonly model: string | null;
  readonly generation: number | null;
  readonly island: number | null;
  readonly reason: string | null;
}

const GRAPHML_TYPES = {
  run: 'int',
  operator: 'string',
  outcome: 'string',
  program: 'string',
  score: 'double',
  skeleton: 'string',
  refined: 'string',
  model: 'string',
  generation: 'int',
  island: 'int',
  reason: 'string',
} as const;
const CSV_COLUMNS = ['run', 'id', 'parents', ...Object.keys(GRAPHML_TYPES).slice(1)];

/** Each yields a file's text in pieces. */
export const EXPORTERS = { jsonl, csv, graphml } as const;
export type ExportFormat = keyof typeof EXPORTERS;

/** Every candidate of every run, failed ones too, in the order in which they were made. */
export function* exportRows(runs: readonly Run[]): Generator<ExportRow> {
  for (const { id: run, candidates, rejections } of runs) {
    const valid = candidates.map(({ id, parents, operator, program, evaluation, model, generation, island }) => ({
      run,
      id,
      parents,
      operator,
      outcome: evaluation?.ok === false ? evaluation.kind : 'accepted',
      program: program.text,
      score: evaluation?.ok ? evaluation.score : null,
      skeleton: program.skeleton,
      refined: (evaluation?.ok && evaluation.refined?.text) || null,
      model: model ?? null,
      generation: generation ?? null,
      island: island ?? null,
      reason: evaluation?.ok === false ? evaluation.reason : null,
    }));
    const failed = rejections.flatMap(({ child, operator, kind, reason, model, generation, island }) =>
      child
        ? {
            run,
            id: child.id,
            parents: child.parents,
            operator,
            outcome: kind,
            program: child.text,
            score: null,
            skeleton: null,
            refined: null,
            model: model ?? null,
            generation: generation ?? null,
            island: island ?? null,
            reason,
          }
        : [],
    );
    yield* [...valid, ...failed].sort((a, b) => a.id - b.id);
  }
}

/** CSV lines in which a cell that a spreadsheet would run as a formula is marked as text. */
export function csvLines(rows: readonly (readonly unknown[])[]): string {
  return `${Papa.unparse(rows as unknown[][], { escapeFormulae: /^(\s*[=+\-@＝＋－＠]|[\t\r])/ })}\r\n`;
}

function* jsonl(rows: Iterable<ExportRow>): Generator<string> {
  for (const row of rows) yield `${JSON.stringify(row)}\n`;
}

function* csv(rows: Iterable<ExportRow>): Generator<string> {
  yield csvLines([CSV_COLUMNS]);
  for (const row of rows) {
    const cells: Record<string, unknown> = { ...row, parents: row.parents.join(' ') };
    yield csvLines([CSV_COLUMNS.map((column) => cells[column])]);
  }
}

function* graphml(rows: Iterable<ExportRow>): Generator<string> {
  const keys = Object.keys(GRAPHML_TYPES) as (keyof typeof GRAPHML_TYPES)[];
  yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n';
  for (const key of keys) yield `<key id="${key}" for="node" attr.name="${key}" attr.type="${GRAPHML_TYPES[key]}"/>\n`;
  yield '<graph edgedefault="directed">\n';
  for (const row of rows) {
    const node = (id: number): string => `r${row.run}c${id}`;
    const data = keys.map((key) => (row[key] === null ? '' : `<data key="${key}">${xmlText(String(row[key]))}</data>`));
    yield `<node id="${node(row.id)}">${data.join('')}</node>\n`;
    for (const parent of new Set(row.parents)) yield `<edge source="${node(parent)}" target="${node(row.id)}"/>\n`;
  }
  yield '</graph>\n</graphml>\n';
}

/** XML 1.0 has no way to write most control characters, so they become U+FFFD. */
function xmlText(text: string): string {
  return text
    .replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, '\ufffd')
    .replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}
