import { InputError } from '../../common/errors.ts';
import { numberIn } from '../../language/arithmetic/vocabulary.ts';
import type { Tree } from '../../language/typed/tree.ts';
import { BLOCK, createKernels, type Kernels } from './kernels.ts';
import { MAX_VARIABLES, type Rows } from './rows.ts';

const TARGET_SLOT = MAX_VARIABLES;
const STACK = (TARGET_SLOT + 1) * BLOCK;

/** An error this far below the target's mean square is the rounding of the arithmetic itself. */
const ROUNDING = 1e-29;

interface Block {
  readonly columns: readonly Float64Array[];
  readonly target: Float64Array;
}

// All evaluators share one scratch memory, as each WebAssembly memory reserves gigabytes of addresses.
let sharedKernels: Kernels | undefined;
const heldInSlot: (Float64Array | undefined)[] = Array(TARGET_SLOT + 1).fill(undefined);

/** Computes formulas on rows, a column at a time. */
export class Evaluator {
  readonly #kernels: Kernels;
  readonly #slots: ReadonlyMap<string, number>;
  readonly #blocks: Block[] = [];
  readonly #count: number;
  readonly #roundingError: number;

  constructor({ variables, columns, target }: Rows) {
    if (variables.length > MAX_VARIABLES)
      throw new InputError(`A regression takes at most ${MAX_VARIABLES} variables.`);
    sharedKernels ??= createKernels();
    this.#kernels = sharedKernels;
    this.#slots = new Map(variables.map((name, slot) => [name, slot]));
    this.#count = target.length;
    this.#roundingError = target.reduce((sum, value) => sum + ROUNDING * value * value, 0);
    for (let start = 0; start < target.length; start += BLOCK) {
      const part = (column: Float64Array): Float64Array => column.subarray(start, start + BLOCK);
      this.#blocks.push({ columns: columns.map(part), target: part(target) });
    }
  }

  values(tree: Tree, into: Float64Array = new Float64Array(this.#count)): Float64Array {
    this.#blocks.forEach((block, index) => {
      const result = this.#compute(tree, block, STACK);
      into.set(this.#kernels.cells.subarray(result, result + block.target.length), index * BLOCK);
    });
    return into;
  }

  /** Not finite where any value is not. Exact formulas all get 0, so that rounding cannot favour a longer one. */
  meanSquaredError(tree: Tree): number {
    const { cells, squaredDistance } = this.#kernels;
    let sum = 0;
    for (const block of this.#blocks) {
      const rows = block.target.length;
      const result = this.#compute(tree, block, STACK);
      const target = this.#load(block.target, TARGET_SLOT);
      for (let row = rows; row % 8 > 0; row++) cells[result + row] = cells[target + row] = 0;
      sum += squaredDistance(result, target, rows);
      if (!Number.isFinite(sum)) return sum;
    }
    return sum <= this.#roundingError ? 0 : sum / this.#count;
  }

  /** Returns where the values are. Memory from `free` on may be overwritten. */
  #compute(tree: Tree, block: Block, free: number): number {
    const { primitive, args } = tree;
    const rows = block.target.length;
    if (args.length === 0) {
      const slot = this.#slots.get(primitive.name);
      if (slot !== undefined) return this.#load(block.columns[slot]!, slot);
      const value = numberIn(tree);
      if (value === undefined) throw new InputError(`The rows have no column for the variable ${primitive.name}.`);
      this.#kernels.cells.fill(value, free, free + rows);
      return free;
    }
    const { columns, numberLeft, numberRight } = this.#kernels.operations.get(primitive.name)!;
    const first = args[0]!;
    const second = args[1];
    const rightValue = second && numberIn(second);
    const leftValue = numberIn(first);
    if (numberRight && rightValue !== undefined)
      numberRight(free, this.#compute(first, block, free), 0, rightValue, rows);
    else if (numberLeft && leftValue !== undefined)
      numberLeft(free, 0, this.#compute(second!, block, free), leftValue, rows);
    else {
      const left = this.#compute(first, block, free);
      columns(free, left, second ? this.#compute(second, block, left === free ? free + BLOCK : free) : 0, 0, rows);
    }
    return free;
  }

  #load(column: Float64Array, slot: number): number {
    if (heldInSlot[slot] !== column) {
      this.#kernels.cells.set(column, slot * BLOCK);
      heldInSlot[slot] = column;
    }
    return slot * BLOCK;
  }
}
