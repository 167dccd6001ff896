import { instantiate, pagesFor } from '../../common/wasm.ts';
import { BASIC_OPERATORS, FUNCTIONS, UNARY } from '../../language/arithmetic/vocabulary.ts';

/** Rows are worked on in tiles that stay in the processor's nearest cache. */
export const TILE = 1024;
/** Tiles lie a little further apart, as addresses that are equal in their low bits hold each other up. */
export const PITCH = TILE + 40;

/** A step is its kernel, result, left and right operand as 32-bit numbers, and a number operand. */
const STEP_CELLS = 3;
const MOST_STEPS = 2 ** 16;
const DEEPEST = 2048;

// The memory, in cells of 8 bytes: the steps, a tile for each level of a formula, and whole columns.
export const STACK = MOST_STEPS * STEP_CELLS;
export const COLUMNS = STACK + DEEPEST * PITCH;

/** An operator's kernels, by their numbers. */
export interface Operation {
  readonly columns: number;
  readonly numberLeft?: number;
  readonly numberRight?: number;
  /** About how many additions it takes as long as. */
  readonly cost: number;
}

const SIMD_OPERATORS = { '+': 'add', '-': 'sub', '*': 'mul', '/': 'div' };
const SIMD_FUNCTIONS = ['sqrt', 'abs'];
const SCALAR_FUNCTIONS = UNARY.filter((name) => !SIMD_FUNCTIONS.includes(name));
const COSTS: Readonly<Record<string, number>> = { '+': 1, '-': 1, '*': 1, abs: 1, '/': 3, sqrt: 5 };
const SCALAR_COST = 40;

/** Each turn of a loop takes 8 rows, as four pairs at these byte offsets, and may run past the last row. */
const PAIRS = [0, 16, 32, 48];
const SIGNATURE = '(param $result i32) (param $left i32) (param $right i32) (param $value f64) (param $rows i32)';

const advance = (names: readonly string[], step: string): string =>
  names.map((name) => `(local.set $${name} (${step.replace('_', `(local.get $${name})`)}))`).join('');
const load = (name: string, offset: number): string => `(v128.load offset=${offset} (local.get $${name}))`;

function loop(pointers: readonly string[], body: (offset: number) => string): string {
  return `${advance(pointers, 'i32.shl _ (i32.const 3)')}
    (loop $next ${PAIRS.map(body).join('')} ${advance(pointers, 'i32.add _ (i32.const 64)')}
      (br_if $next (i32.gt_s (local.tee $rows (i32.sub (local.get $rows) (i32.const 8))) (i32.const 0))))`;
}

/** Operands and results are indexes into the cells. An operand that a kernel takes as a number is in `value`. */
function kernel(pointers: readonly string[], body: (offset: number) => string): string {
  return `${SIGNATURE} (local $pair v128) (local.set $pair (f64x2.splat (local.get $value)))
    ${loop(['result', ...pointers], body)}`;
}

/** An operand is `left`, `right` or the number, `pair`. With no instruction, the operand is the result. */
function simd(instruction: string, ...operands: string[]): string {
  const read = (name: string, offset: number): string => (name === 'pair' ? '(local.get $pair)' : load(name, offset));
  return kernel(
    operands.filter((name) => name !== 'pair'),
    (offset) =>
      `(local.get $result) ${operands.map((name) => read(name, offset)).join('')} ${instruction} v128.store offset=${offset} `,
  );
}

/** Calls a function of JavaScript's `Math` on each row. */
function scalar(name: string, ...operands: string[]): string {
  const row = (offset: number): string => `(f64.store offset=${offset} (local.get $result)
    (call $${name} ${operands.map((name) => `(f64.load offset=${offset} (local.get $${name}))`).join('')}))`;
  return kernel(operands, (offset) => row(offset) + row(offset + 8));
}

const KERNELS = new Map<string, string>([
  ['fill', simd('', 'pair')],
  ...Object.entries(SIMD_OPERATORS).flatMap(([name, instruction]): [string, string][] => [
    [name, simd(`f64x2.${instruction}`, 'left', 'right')],
    [`number${name}`, simd(`f64x2.${instruction}`, 'pair', 'right')],
    [`${name}number`, simd(`f64x2.${instruction}`, 'left', 'pair')],
  ]),
  ...SIMD_FUNCTIONS.map((name) => [name, simd(`f64x2.${name}`, 'left')] as const),
  ...SCALAR_FUNCTIONS.map((name) => [name, scalar(name, 'left')] as const),
  ['^', scalar('pow', 'left', 'right')],
]);
const NUMBERS = new Map([...KERNELS.keys()].map((name, number) => [name, number]));

/** The kernel that makes a column of one number. */
export const FILL = NUMBERS.get('fill')!;
export const OPERATIONS: ReadonlyMap<string, Operation> = new Map(
  [...BASIC_OPERATORS, ...FUNCTIONS].map((name) => [
    name,
    {
      columns: NUMBERS.get(name)!,
      numberLeft: NUMBERS.get(`number${name}`),
      numberRight: NUMBERS.get(`${name}number`),
      cost: COSTS[name] ?? SCALAR_COST,
    },
  ]),
);

function moduleText(cells: number): string {
  const addSquare = (offset: number): string => `
    (local.set $gap (f64x2.sub ${load('left', offset)} ${load('right', offset)}))
    (local.set $sum${offset} (f64x2.add (local.get $sum${offset}) (f64x2.mul (local.get $gap) (local.get $gap))))`;
  const address = (offset: number): string => `
    (i32.add (local.tee $cell (i32.load offset=${offset} (local.get $step)))
      (select (local.get $first) (i32.const 0) (i32.ge_u (local.get $cell) (i32.const ${COLUMNS}))))`;
  return `(module (type $kernel (func ${SIGNATURE}))
    ${SCALAR_FUNCTIONS.map((name) => `(import "js" "${name}" (func $${name} (param f64) (result f64)))`).join('')}
    (import "js" "pow" (func $pow (param f64 f64) (result f64)))
    (memory (export "memory") ${pagesFor(8 * cells)})
    ${[...KERNELS.values()].map((text, number) => `(func $kernel${number} ${text})`).join('')}
    (table funcref (elem ${[...NUMBERS.values()].map((number) => `$kernel${number}`).join(' ')}))
    (func (export "run") (param $end i32) (param $first i32) (param $rows i32) (local $step i32) (local $cell i32)
      (loop $next (if (i32.lt_u (local.get $step) (local.get $end)) (then
        (call_indirect (type $kernel) ${[4, 8, 12].map(address).join('')}
          (f64.load offset=16 (local.get $step)) (local.get $rows) (i32.load (local.get $step)))
        ${advance(['step'], `i32.add _ (i32.const ${8 * STEP_CELLS})`)}
        (br $next)))))
    (func (export "squaredDistance") (param $left i32) (param $right i32) (param $rows i32) (result f64)
      (local $gap v128) ${PAIRS.map((offset) => `(local $sum${offset} v128)`).join('')}
      ${loop(['left', 'right'], addSquare)}
      (local.set $gap ${PAIRS.map((offset) => `(local.get $sum${offset})`).reduce((a, b) => `(f64x2.add ${a} ${b})`)})
      (f64.add (f64x2.extract_lane 0 (local.get $gap)) (f64x2.extract_lane 1 (local.get $gap)))))`;
}

interface Exports {
  run(end: number, first: number, rows: number): void;
  squaredDistance(left: number, right: number, rows: number): number;
}

/** Runs a list of column operations in WebAssembly SIMD, which rounds as JavaScript does. */
export class Machine {
  readonly cells: Float64Array;
  readonly squaredDistance: Exports['squaredDistance'];
  readonly #run: Exports['run'];
  readonly #words: Int32Array;
  #steps = 0;

  /** `room` is the number of cells from `COLUMNS` on. */
  constructor(room: number) {
    const exports = instantiate<Exports>(moduleText(COLUMNS + room), Math);
    this.cells = new Float64Array(exports.memory.buffer);
    this.#words = new Int32Array(exports.memory.buffer);
    this.#run = exports.run;
    this.squaredDistance = exports.squaredDistance;
  }

  clear(): void {
    this.#steps = 0;
  }

  add(kernel: number, result: number, left: number, right: number, value: number): void {
    if (this.#steps === MOST_STEPS) throw new RangeError(`A formula has over ${MOST_STEPS} operators.`);
    const cell = STEP_CELLS * this.#steps++;
    const words = this.#words;
    words[2 * cell] = kernel;
    words[2 * cell + 1] = result;
    words[2 * cell + 2] = left;
    words[2 * cell + 3] = right;
    this.cells[cell + 2] = value;
  }

  /** Sends the result of the last step elsewhere. */
  redirect(result: number): void {
    this.#words[2 * STEP_CELLS * (this.#steps - 1) + 1] = result;
  }

  /** Takes the steps for one tile, which begins at row `first` of the whole columns. */
  run(first: number, rows: number): void {
    this.#run(8 * STEP_CELLS * this.#steps, first, rows);
  }
}
