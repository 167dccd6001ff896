import { instantiate, pagesFor } from '../../common/wasm.ts';
import { UNARY } from '../../language/arithmetic/vocabulary.ts';

/** So many rows go through a whole formula together, in the processor's registers. The last group may run past the last row. */
export const GROUP = 24;
/** So many rows' results are handed over at once, while they are still in its nearest cache. */
export const TILE = 1024;

/** Far more than the largest formula takes. */
const MOST_STEPS = 2 ** 16;

// The memory, in cells of 8 bytes: the steps, a tile of results, a group for calls, a group for each step, whole columns.
export const RESULTS = MOST_STEPS;
const SPARE = RESULTS + TILE + GROUP;
const GROUPS = SPARE + GROUP;
export const COLUMNS = GROUPS + MOST_STEPS * GROUP;

const SIMD_OPERATORS = { '+': 'add', '-': 'sub', '*': 'mul', '/': 'div' };
const SIMD_FUNCTIONS = ['sqrt', 'abs'];
const SCALAR_FUNCTIONS = UNARY.filter((name) => !SIMD_FUNCTIONS.includes(name));

const get = (name: string): string => `(local.get $${name})`;
const increased = (name: string, by: number): string => `(local.tee $${name} (i32.add ${get(name)} (i32.const ${by})))`;
/** The text for each pair of rows, which it knows by its offset in bytes. */
const eachPair = (text: (offset: number) => string, rows = GROUP): string =>
  Array.from({ length: rows / 2 }, (_, pair) => text(16 * pair)).join(' ');
const held = (offset: number): string => get(`held${offset}`);
const operand = (offset: number, at = get('operand')): string => `(v128.load offset=${offset} ${at})`;
const hold = (value: (offset: number) => string): string =>
  eachPair((offset) => `(local.set $held${offset} ${value(offset)})`);
const store = (at: string): string => eachPair((offset) => `(v128.store offset=${offset} ${at} ${held(offset)})`);

/** Where SIMD has no instruction, the held values go through memory to a function of JavaScript's `Math`. */
function scalar(name: string, ...operands: ('held' | 'operand')[]): string {
  const spare = `(i32.const ${8 * SPARE})`;
  const cell = (from: string): string => `(i32.add ${get('row')} ${from === 'held' ? spare : get(from)})`;
  return `${store(spare)} (local.set $row (i32.const 0))
    (loop $rows (f64.store ${cell('held')} (call $${name} ${operands.map((from) => `(f64.load ${cell(from)})`).join('')}))
      (br_if $rows (i32.lt_u ${increased('row', 8)} (i32.const ${8 * GROUP}))))
    ${hold((offset) => operand(offset, spare))}`;
}

/** Each changes the held values. An operator has them on its left, and on its right if its name begins with `reverse`. */
const INSTRUCTIONS = new Map<string, string>([
  ['load', hold(operand)],
  ['store', store(get('operand'))],
  ...Object.entries(SIMD_OPERATORS).flatMap(([name, simd]): [string, string][] => [
    [name, hold((offset) => `(f64x2.${simd} ${held(offset)} ${operand(offset)})`)],
    [`reverse${name}`, hold((offset) => `(f64x2.${simd} ${operand(offset)} ${held(offset)})`)],
  ]),
  ['^', scalar('pow', 'held', 'operand')],
  ['reverse^', scalar('pow', 'operand', 'held')],
  ...SIMD_FUNCTIONS.map((name) => [name, hold((offset) => `(f64x2.${name} ${held(offset)})`)] as const),
  ...SCALAR_FUNCTIONS.map((name) => [name, scalar(name, 'held')] as const),
]);

/** The number of each instruction. */
export const CODES: ReadonlyMap<string, number> = new Map([...INSTRUCTIONS.keys()].map((name, code) => [name, code]));
const END = CODES.size;

function moduleText(cells: number): string {
  // A step is an instruction's number and its operand's address. The address of a column moves on with the rows.
  const dispatch = `
    (local.set $operand (i32.load offset=4 ${increased('step', 8)}))
    (local.set $operand (i32.add ${get('operand')}
      (select ${get('first')} (i32.const 0) (i32.ge_u ${get('operand')} (i32.const ${8 * COLUMNS})))))
    (br_table ${[...CODES.values(), END].map((code) => `$case${code}`).join(' ')} (i32.load ${get('step')}))`;
  const cases = [...INSTRUCTIONS.values()].reduce(
    (inner, text, code) => `(block $case${code} ${inner}) ${text} (br $steps)`,
    dispatch,
  );
  const addSquare = (offset: number): string => `
    (local.set $gap (f64x2.sub ${operand(offset, get('left'))} ${operand(offset, get('right'))}))
    (local.set $held${offset} (f64x2.add ${held(offset)} (f64x2.mul ${get('gap')} ${get('gap')})))`;
  const registers = eachPair((offset) => `(local $held${offset} v128)`);
  return `(module
    ${SCALAR_FUNCTIONS.map((name) => `(import "js" "${name}" (func $${name} (param f64) (result f64)))`).join('')}
    (import "js" "pow" (func $pow (param f64 f64) (result f64)))
    (memory (export "memory") ${pagesFor(8 * cells)})
    (func (export "run") (param $first i32) (param $end i32)
      (local $results i32) (local $step i32) (local $operand i32) (local $row i32) ${registers}
      (local.set $results (i32.const ${8 * RESULTS}))
      (loop $groups
        (local.set $step (i32.const -8))
        (block $case${END} (loop $steps ${cases}))
        ${store(get('results'))}
        (drop ${increased('results', 8 * GROUP)})
        (br_if $groups (i32.lt_u ${increased('first', 8 * GROUP)} ${get('end')}))))
    (func (export "squaredDistance") (param $left i32) (param $right i32) (param $end i32) (result f64)
      (local $gap v128) ${registers}
      (loop $rows ${eachPair(addSquare, 8)}
        (drop ${increased('right', 64)})
        (br_if $rows (i32.lt_u ${increased('left', 64)} ${get('end')})))
      (local.set $gap ${[0, 16, 32, 48].map(held).reduce((a, b) => `(f64x2.add ${a} ${b})`)})
      (f64.add (f64x2.extract_lane 0 ${get('gap')}) (f64x2.extract_lane 1 ${get('gap')}))))`;
}

/** They count in bytes. */
interface Exports {
  run(first: number, end: number): void;
  squaredDistance(left: number, right: number, end: number): number;
}

/** Takes rows through a list of steps in WebAssembly SIMD, which rounds as JavaScript does. Places are indexes into `cells`. */
export class Machine {
  readonly cells: Float64Array;
  readonly #exports: Exports;
  readonly #words: Int32Array;
  #steps = 0;
  #groups = 0;

  /** `room` is the number of cells from `COLUMNS` on. */
  constructor(room: number) {
    const exports = instantiate<Exports>(moduleText(COLUMNS + room), Math);
    this.#exports = exports;
    this.cells = new Float64Array(exports.memory.buffer);
    this.#words = new Int32Array(exports.memory.buffer);
  }

  clear(): void {
    this.#steps = 0;
    this.#groups = 0;
  }

  add(code: number, place = 0): void {
    if (this.#steps + 1 === MOST_STEPS) throw new RangeError(`A formula takes over ${MOST_STEPS} steps.`);
    const word = 2 * this.#steps++;
    this.#words[word] = code;
    this.#words[word + 1] = 8 * place;
    this.#words[word + 2] = END;
  }

  /** A place for the values of one group. */
  reserve(): number {
    return GROUPS + GROUP * this.#groups++;
  }

  /** A place that has a number in every row. */
  constant(value: number): number {
    const place = this.reserve();
    for (let row = 0; row < GROUP; row++) this.cells[place + row] = value;
    return place;
  }

  /** Puts the values for at most a tile of rows at `RESULTS`. */
  run(first: number, rows: number): void {
    this.#exports.run(8 * first, 8 * (first + rows));
  }

  /** Between the results and as many targets. It overwrites up to 7 cells after each. */
  squaredDistance(targets: number, rows: number): number {
    for (let row = rows; row % 8 > 0; row++) this.cells[RESULTS + row] = this.cells[targets + row] = 0;
    return this.#exports.squaredDistance(8 * RESULTS, 8 * targets, 8 * (RESULTS + rows));
  }
}
