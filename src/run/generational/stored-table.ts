import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { InputError } from '../../common/errors.ts';
import type { Rows } from '../../problem/regression/rows.ts';
import { readTable, type TableOptions } from '../../problem/regression/table.ts';

/** Over all repeats, as each run's plan holds its own copy. */
const MAX_STORED_CELLS = 1_000_000;

/** A table in a plan: its numbers, or for a large one the way to read them again. */
export type StoredTable = { readonly hash: string } & (
  | { readonly variables: readonly string[]; readonly columns: readonly number[][]; readonly target: number[] }
  | { readonly path: string; readonly options: TableOptions }
);

export function storedTable(rows: Rows, path: string, options: TableOptions, repeats: number): StoredTable {
  const { variables, columns, target } = rows;
  const hash = hashOf(rows);
  if (target.length * (columns.length + 1) * repeats > MAX_STORED_CELLS) return { hash, path: resolve(path), options };
  // Adding 0 turns -0 into 0, as storing does.
  const plain = (column: Float64Array): number[] => Array.from(column, (value) => value + 0);
  return { hash, variables, columns: columns.map(plain), target: plain(target) };
}

export function restoredTable(stored: StoredTable): Rows {
  if ('columns' in stored) {
    const { variables, columns, target } = stored;
    return { variables, columns: columns.map((column) => new Float64Array(column)), target: new Float64Array(target) };
  }
  const rows = readTable(stored.path, stored.options);
  if (hashOf(rows) === stored.hash) return rows;
  throw new InputError(`${stored.path} has changed since the run began. Put the table back as it was, or start anew.`);
}

function hashOf({ variables, columns, target }: Rows): string {
  const hash = createHash('sha256').update(variables.join());
  for (const column of [...columns, target]) hash.update(column);
  return hash.digest('hex');
}
