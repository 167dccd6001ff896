import { InputError } from '../../common/errors.ts';
import { Random } from '../../common/random.ts';

/** Measurements, by column. All columns have the target's length. */
export interface Rows {
  readonly variables: readonly string[];
  readonly columns: readonly Float64Array[];
  readonly target: Float64Array;
}

export interface Split {
  readonly train: Rows;
  readonly test: Rows;
  readonly heldOut: Rows;
}

export const MAX_VARIABLES = 1000;
export const MIN_ROWS = 8;

/**
 * Holds out 20% of the rows and splits the rest 70/30, as "Evolving Code with a Large Language Model" does.
 * `trainingRows` keeps only the first so many training rows, and leaves the other two parts as they are.
 */
export function splitRows(rows: Rows, seed: number, trainingRows = Infinity): Split {
  const count = rows.target.length;
  if (count < MIN_ROWS) throw new InputError(`A regression needs at least ${MIN_ROWS} rows, and there are ${count}.`);
  if (!(trainingRows >= 1)) throw new InputError(`Score on at least 1 training row (got ${trainingRows}).`);
  const order = new Random(seed).sample([...rows.target.keys()], count);
  const heldOut = order.splice(0, Math.ceil(count / 5));
  const test = order.splice(0, Math.ceil((order.length * 3) / 10));
  return {
    train: rowsAt(rows, order.slice(0, trainingRows)),
    test: rowsAt(rows, test),
    heldOut: rowsAt(rows, heldOut),
  };
}

/** At most `count` rows, always the same ones. */
export function sampleOf(rows: Rows, count: number): Rows {
  return rows.target.length <= count ? rows : rowsAt(rows, new Random(0).sample([...rows.target.keys()], count));
}

function rowsAt({ variables, columns, target }: Rows, indexes: readonly number[]): Rows {
  const pick = (column: Float64Array): Float64Array =>
    new Float64Array(indexes.length).map((_, position) => column[indexes[position]!]!);
  return { variables, columns: columns.map(pick), target: pick(target) };
}
