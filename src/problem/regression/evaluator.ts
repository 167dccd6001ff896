import { InputError } from '../../common/errors.ts';
import { printInfix } from '../../language/arithmetic/print.ts';
import { BASIC_OPERATORS, FUNCTIONS, numberIn } from '../../language/arithmetic/vocabulary.ts';
import { FixedTree, type Tree } from '../../language/typed/tree.ts';
import { CODES, COLUMNS, GROUP, Machine, RESULTS, TILE } from './machine.ts';
import { MAX_VARIABLES, type Rows } from './rows.ts';

/** An error this far below the target's mean square is the rounding of the arithmetic itself. */
const ROUNDING = 1e-29;

/** So many rows of a column are held in one piece. */
const BLOCK = 16384;
/** Cells for columns. Once they are used up, all are let go. */
const ROOM = 2 ** 22;
/** With fewer rows, a part of a formula is computed about as soon as it is looked up. */
const FEWEST_ROWS_TO_KEEP = 2000;
/** The values of a part are kept once computing it has cost so many additions. */
const PRICE_OF_KEEPING = 80;
const MOST_PARTS = 2 ** 16;
/** No variable or formula has this name. */
const TARGET = '';

/** These are taken as products. */
const isSmallPower = (power: number): boolean => Number.isInteger(power) && power >= 2 && power <= 12;
const [LOAD, STORE, TIMES] = ['load', 'store', '*'].map((name) => CODES.get(name)) as [number, number, number];
/** About how many additions each takes as long as. */
const COSTS: Readonly<Record<string, number>> = { '+': 1, '-': 1, '*': 1, abs: 1, '/': 5, sqrt: 10 };
const OPERATIONS = new Map<string, { code: number; reverse?: number; cost: number }>(
  [...BASIC_OPERATORS, ...FUNCTIONS].map((name) => [
    name,
    { code: CODES.get(name)!, reverse: CODES.get(`reverse${name}`), cost: COSTS[name] ?? 80 },
  ]),
);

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
  /** The parts that the steps under way are to keep. */
  #kept: string[] = [];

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
    this.#eachTile(tree, (_targets, rows) => {
      into.set(machine.cells.subarray(RESULTS, RESULTS + rows), done);
      done += rows;
      return true;
    });
    return into;
  }

  /** Not finite where any value is not. Exact formulas all get 0, so that rounding cannot favour a longer one. */
  meanSquaredError(tree: Tree): number {
    let sum = 0;
    this.#eachTile(tree, (targets, rows) => {
      sum += machine.squaredDistance(targets, rows);
      return Number.isFinite(sum);
    });
    return sum <= this.#roundingError && sum < Infinity ? 0 : sum / this.#count;
  }

  /** Puts the formula's values at `RESULTS` and tells `visit` where their targets are, for as long as it returns true. */
  #eachTile(given: Tree, visit: (targets: number, rows: number) => boolean): void {
    const tree = this.#spent ? FixedTree.of(given) : given;
    if (this.#spent && this.#spent.size > MOST_PARTS) this.#spent.clear();
    for (const block of this.#blocks) {
      if (used > ROOM) [used, era] = [0, era + 1];
      if (block.era !== era) block.held.clear();
      block.era = era;
      machine.clear();
      const target = this.#column(TARGET, block);
      this.#kept = [];
      this.#load(tree, this.#placeOf(tree, block), block);
      for (let first = 0; first < block.rows; first += TILE) {
        const rows = Math.min(TILE, block.rows - first);
        machine.run(first, rows);
        if (visit(target + first, rows)) continue;
        // These are computed only in part.
        for (const text of this.#kept) block.held.delete(text);
        return;
      }
    }
  }

  /** Where a tree's values are without any step. */
  #placeOf(tree: Tree, block: Block): number | undefined {
    if (tree.args.length > 0) return this.#spent && block.held.get(printInfix(tree));
    const value = numberIn(tree);
    return value === undefined ? this.#column(tree.primitive.name, block) : machine.constant(value);
  }

  /** Adds the steps after which the machine holds a tree's values. */
  #load(tree: Tree, place: number | undefined, block: Block): void {
    const before = this.#cost;
    if (place !== undefined) machine.add(LOAD, place);
    else this.#compute(tree, block);
    if (place !== undefined || !this.#spent) return;
    const text = printInfix(tree);
    const spent = this.#spent.get(text) ?? 0;
    if (spent < PRICE_OF_KEEPING * this.#blocks.length || used > ROOM)
      this.#spent.set(text, spent + this.#cost - before);
    else {
      this.#spent.delete(text);
      this.#kept.push(text);
      machine.add(STORE, hold(text, block));
    }
  }

  #compute({ primitive, args }: Tree, block: Block): void {
    const { code, reverse, cost } = OPERATIONS.get(primitive.name)!;
    const first = args[0]!;
    const second = args[1];
    const left = this.#placeOf(first, block);
    const right = second && this.#placeOf(second, block);
    const power = (primitive.name === '^' && numberIn(second!)) || 0;
    this.#cost += isSmallPower(power) ? power : cost;
    if (isSmallPower(power)) {
      const base = left ?? this.#setAside(first, block);
      machine.add(LOAD, base);
      for (let done = 1; done < power; done++) machine.add(TIMES, base);
    } else if (!second || right !== undefined) {
      this.#load(first, left, block);
      machine.add(code, right);
    } else {
      const waiting = left ?? this.#setAside(first, block);
      this.#load(second, undefined, block);
      machine.add(reverse!, waiting);
    }
  }

  #setAside(tree: Tree, block: Block): number {
    const place = machine.reserve();
    this.#load(tree, undefined, block);
    machine.add(STORE, place);
    return place;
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

/** The machine may work a group past the last row. */
function spaceFor(rows: number): number {
  return 8 * Math.ceil(rows / 8) + GROUP;
}

function hold(text: string, block: Block): number {
  const place = COLUMNS + used;
  used += spaceFor(block.rows);
  block.held.set(text, place);
  return place;
}
