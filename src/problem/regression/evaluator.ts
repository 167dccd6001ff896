import { InputError } from '../../common/errors.ts';
import { printInfix } from '../../language/arithmetic/print.ts';
import { numberIn } from '../../language/arithmetic/vocabulary.ts';
import { FixedTree, type Tree } from '../../language/typed/tree.ts';
import { COLUMNS, FILL, Machine, OPERATIONS, PITCH, STACK, TILE } from './kernels.ts';
import { MAX_VARIABLES, type Rows } from './rows.ts';

/** An error this far below the target's mean square is the rounding of the arithmetic itself. */
const ROUNDING = 1e-29;

/** So many rows of a column are held in one piece. */
const BLOCK = 16384;
/** Cells for columns. Once they are used up, all are let go. */
const ROOM = 2 ** 21;
/** With fewer rows, a part of a formula is computed about as soon as it is looked up. */
const FEWEST_ROWS_TO_KEEP = 2000;
/** The values of a part are kept once computing it has cost so many additions. */
const PRICE_OF_KEEPING = 40;
const MOST_PARTS = 2 ** 16;
/** No variable or formula has this name. */
const TARGET = '';

/** These are taken as products. */
const SMALL_POWERS = new Set<number | undefined>([2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
const TIMES = OPERATIONS.get('*')!.columns;

interface Block {
  readonly rows: number;
  readonly columns: ReadonlyMap<string, Float64Array>;
  /** Where the values of a variable or a part are, by its text. */
  readonly held: Map<string, number>;
  /** The `era` for which `held` holds. */
  era: number;
}

// All evaluators share one machine, as each WebAssembly memory reserves gigabytes of addresses.
let machine: Machine;
let used = 0;
let era = 0;

/** Computes formulas on rows. The formulas of a population share many parts, so the values of those are kept. */
export class Evaluator {
  readonly #blocks: Block[] = [];
  readonly #count: number;
  readonly #roundingError: number;
  /** What has been spent on each part, by its text. Absent where no parts are kept. */
  readonly #spent: Map<string, number> | undefined;
  #cost = 0;

  constructor({ variables, columns, target }: Rows) {
    if (variables.length > MAX_VARIABLES)
      throw new InputError(`A regression takes at most ${MAX_VARIABLES} variables.`);
    // A formula that is begun in the last of the room may still need every column.
    machine ??= new Machine(ROOM + (MAX_VARIABLES + 2) * spaceFor(BLOCK));
    this.#count = target.length;
    this.#roundingError = target.reduce((sum, value) => sum + ROUNDING * value * value, 0);
    this.#spent = target.length >= FEWEST_ROWS_TO_KEEP ? new Map() : undefined;
    const named = [...variables.map((name, index) => [name, columns[index]!] as const), [TARGET, target] as const];
    for (let start = 0; start < target.length; start += BLOCK) {
      const parts = named.map(([name, column]) => [name, column.subarray(start, start + BLOCK)] as const);
      this.#blocks.push({
        rows: Math.min(BLOCK, target.length - start),
        columns: new Map(parts),
        held: new Map(),
        era,
      });
    }
  }

  values(tree: Tree, into: Float64Array = new Float64Array(this.#count)): Float64Array {
    let done = 0;
    this.#eachTile(tree, (result, _target, rows) => {
      into.set(machine.cells.subarray(result, result + rows), done);
      done += rows;
      return true;
    });
    return into;
  }

  /** Not finite where any value is not. Exact formulas all get 0, so that rounding cannot favour a longer one. */
  meanSquaredError(tree: Tree): number {
    const { cells, squaredDistance } = machine;
    let sum = 0;
    this.#eachTile(tree, (result, target, rows) => {
      for (let row = rows; row % 8 > 0; row++) cells[result + row] = cells[target + row] = 0;
      sum += squaredDistance(result, target, rows);
      return Number.isFinite(sum);
    });
    return sum <= this.#roundingError && sum < Infinity ? 0 : sum / this.#count;
  }

  /** Tells `visit` where the formula's values and the targets are, for as long as it returns true. */
  #eachTile(given: Tree, visit: (result: number, target: number, rows: number) => boolean): void {
    const tree = this.#spent ? FixedTree.of(given) : given;
    if (this.#spent && this.#spent.size > MOST_PARTS) this.#spent.clear();
    for (const block of this.#blocks) {
      if (used > ROOM) [used, era] = [0, era + 1];
      if (block.era !== era) block.held.clear();
      block.era = era;
      machine.clear();
      const target = this.#column(TARGET, block);
      const kept: string[] = [];
      const result = this.#plan(tree, block, STACK, kept);
      for (let first = 0; first < block.rows; first += TILE) {
        const rows = Math.min(TILE, block.rows - first);
        machine.run(first, rows);
        if (visit(result < COLUMNS ? result : result + first, target + first, rows)) continue;
        // These are computed only in part.
        for (const text of kept) block.held.delete(text);
        return;
      }
    }
  }

  /** Adds the steps that compute a tree, and returns where its values will be. Tiles from `free` on may be overwritten. */
  #plan(tree: Tree, block: Block, free: number, kept: string[]): number {
    const spent = this.#spent;
    if (!spent || tree.args.length === 0) return this.#planAfresh(tree, block, free, kept);
    const text = printInfix(tree);
    const held = block.held.get(text);
    if (held !== undefined) return held;
    const [soFar, before] = [spent.get(text) ?? 0, this.#cost];
    this.#planAfresh(tree, block, free, kept);
    spent.set(text, soFar + this.#cost - before);
    if (soFar < PRICE_OF_KEEPING * this.#blocks.length || used > ROOM) return free;
    spent.delete(text);
    kept.push(text);
    const place = hold(text, block);
    machine.redirect(place);
    return place;
  }

  #planAfresh(tree: Tree, block: Block, free: number, kept: string[]): number {
    const { primitive, args } = tree;
    if (args.length === 0) {
      const value = numberIn(tree);
      if (value === undefined) return this.#column(primitive.name, block);
      machine.add(FILL, free, 0, 0, value);
      return free;
    }
    const { columns, numberLeft, numberRight, cost } = OPERATIONS.get(primitive.name)!;
    const first = args[0]!;
    const second = args[1];
    const rightValue = second && numberIn(second);
    const leftValue = numberIn(first);
    this.#cost += cost;
    if (primitive.name === '^' && SMALL_POWERS.has(rightValue)) {
      const base = this.#plan(first, block, free, kept);
      // The next tile keeps the base intact until the last product.
      for (let done = 1; done < rightValue!; done++)
        machine.add(TIMES, done + 1 < rightValue! ? free + PITCH : free, done > 1 ? free + PITCH : base, base, 0);
    } else if (numberRight !== undefined && rightValue !== undefined)
      machine.add(numberRight, free, this.#plan(first, block, free, kept), 0, rightValue);
    else if (numberLeft !== undefined && leftValue !== undefined)
      machine.add(numberLeft, free, 0, this.#plan(second!, block, free, kept), leftValue);
    else {
      const left = this.#plan(first, block, free, kept);
      const right = second ? this.#plan(second, block, left === free ? free + PITCH : free, kept) : 0;
      machine.add(columns, free, left, right, 0);
    }
    return free;
  }

  #column(name: string, block: Block): number {
    const held = block.held.get(name);
    if (held !== undefined) return held;
    const column = block.columns.get(name);
    if (!column) {
      // What this formula was to keep will never be computed.
      block.held.clear();
      throw new InputError(`The rows have no column for the variable ${name}.`);
    }
    const place = hold(name, block);
    machine.cells.set(column, place);
    return place;
  }
}

/** Kernels work up to a multiple of 8 rows. */
function spaceFor(rows: number): number {
  return 8 * Math.ceil(rows / 8) + PITCH - TILE;
}

function hold(text: string, block: Block): number {
  const place = COLUMNS + used;
  used += spaceFor(block.rows);
  block.held.set(text, place);
  return place;
}
