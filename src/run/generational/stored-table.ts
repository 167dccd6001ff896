import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { InputError } from '../../common/errors.ts';
import type { Rows } from '../../problem/regression/rows.ts';
import { readTable, type TableOptions } from '../../problem/regression/table.ts';

/** Over all the runs of a store, as each run's plan holds its own copy. */
const MAX_STORED_CELLS = 1_000_000;

interface TableFile {
  readonly hash: string;
  readonly path: string;
  readonly options: TableOptions;
}

interface Numbers {
  readonly variables: readonly string[];
  readonly columns: readonly number[][];
  readonly target: number[];
}

/** A table in a plan: the way to read it again and, unless it is large, its numbers. */
export type StoredTable = TableFile | (TableFile & Numbers);

/** The cells of a study are planned one by one, and share a table for as long as a plan holds it. */
const planned = new Map<string, WeakRef<StoredTable>>();
/** The numbers of a large table as they were read for its plan, so that only a resume reads the file again. */
const largeRows = new WeakMap<StoredTable, Rows>();

export function storedTable(rows: Rows, path: string, options: TableOptions, repeats: number): StoredTable {
  const file = { hash: hashOf(rows), path: resolve(path), options };
  const isSmall = fits(rows, repeats);
  const key = JSON.stringify([file, isSmall]);
  const table = planned.get(key)?.deref() ?? (isSmall ? { ...file, ...numbersOf(rows) } : file);
  planned.set(key, new WeakRef(table));
  if (!isSmall) largeRows.set(table, rows);
  return table;
}

function numbersOf({ variables, columns, target }: Rows): Numbers {
  // Adding 0 turns -0 into 0, as storing does.
  const plain = (column: Float64Array): number[] => Array.from(column, (value) => value + 0);
  return { variables, columns: columns.map(plain), target: plain(target) };
}

/** The table for a store of so many runs. */
export function storedForRuns(table: StoredTable, runs: number): StoredTable {
  const { hash, path, options } = table;
  return 'columns' in table && !fits(table, runs) ? { hash, path, options } : table;
}

function fits({ columns, target }: Rows | Numbers, runs: number): boolean {
  return target.length * (columns.length + 1) * runs <= MAX_STORED_CELLS;
}

export function restoredTable(stored: StoredTable): Rows {
  if ('columns' in stored) {
    const { variables, columns, target } = stored;
    return { variables, columns: columns.map((column) => new Float64Array(column)), target: new Float64Array(target) };
  }
  if (largeRows.has(stored)) return largeRows.get(stored)!;
  const rows = readTable(stored.path, stored.options);
  if (hashOf(rows) === stored.hash) return rows;
  throw new InputError(`${stored.path} has changed since the run began. Put the table back as it was, or start anew.`);
}

function hashOf({ variables, columns, target }: Rows): string {
  const hash = createHash('sha256').update(variables.join());
  for (const column of [...columns, target]) hash.update(column);
  return hash.digest('hex');
}
