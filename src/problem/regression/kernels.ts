import compile from 'watr/compile';
import { UNARY } from '../../language/arithmetic/vocabulary.ts';
import { MAX_VARIABLES } from './rows.ts';

/** Rows are worked on in blocks that stay in the processor's nearest caches. */
export const BLOCK = 1024;

/** A block of memory for each variable, the target, and each level of the deepest formula. */
const SLOTS = MAX_VARIABLES + 1 + 2048;

/** Operands and results are indexes into `cells`. An operand that a kernel takes as a number is in `value`. */
export type Kernel = (result: number, left: number, right: number, value: number, rows: number) => void;

export interface Operation {
  readonly columns: Kernel;
  readonly numberLeft?: Kernel;
  readonly numberRight?: Kernel;
}

export interface Kernels {
  readonly cells: Float64Array;
  readonly operations: ReadonlyMap<string, Operation>;
  squaredDistance(left: number, right: number, rows: number): number;
}

// Node's types do not declare WebAssembly.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Record<string, unknown> };
};

const SIMD_OPERATORS = { '+': 'add', '-': 'sub', '*': 'mul', '/': 'div' };

/** Each turn of a loop takes 8 rows, as four pairs at these byte offsets, and may run past the last row. */
const PAIRS = [0, 16, 32, 48];

const advance = (names: readonly string[], step: string): string =>
  names.map((name) => `(local.set $${name} (${step.replace('_', `(local.get $${name})`)}))`).join('');
const load = (name: string, offset: number): string => `(v128.load offset=${offset} (local.get $${name}))`;

function loop(pointers: readonly string[], body: (offset: number) => string): string {
  return `${advance(pointers, 'i32.shl _ (i32.const 3)')}
    (loop $next ${PAIRS.map(body).join('')} ${advance(pointers, 'i32.add _ (i32.const 64)')}
      (br_if $next (i32.gt_s (local.tee $rows (i32.sub (local.get $rows) (i32.const 8))) (i32.const 0))))`;
}

function kernel(name: string, instruction: string, ...operands: string[]): string {
  const operand = (name: string, offset: number): string =>
    name === 'pair' ? '(local.get $pair)' : load(name, offset);
  const body = (offset: number): string =>
    `(v128.store offset=${offset} (local.get $result) (f64x2.${instruction} ${operands.map((name) => operand(name, offset)).join('')}))`;
  return `(func (export "${name}") (param $result i32) (param $left i32) (param $right i32) (param $value f64) (param $rows i32)
    (local $pair v128) (local.set $pair (f64x2.splat (local.get $value)))
    ${loop(['result', ...operands.filter((name) => name !== 'pair')], body)})`;
}

function moduleText(): string {
  const addSquare = (offset: number): string => `
    (local.set $gap (f64x2.sub ${load('left', offset)} ${load('right', offset)}))
    (local.set $sum${offset} (f64x2.add (local.get $sum${offset}) (f64x2.mul (local.get $gap) (local.get $gap))))`;
  const binary = Object.entries(SIMD_OPERATORS).flatMap(([name, instruction]) => [
    kernel(name, instruction, 'left', 'right'),
    kernel(`number${name}`, instruction, 'pair', 'right'),
    kernel(`${name}number`, instruction, 'left', 'pair'),
  ]);
  return `(module (memory (export "memory") ${Math.ceil((SLOTS * BLOCK * 8) / 2 ** 16)})
    ${binary.join('')} ${kernel('sqrt', 'sqrt', 'left')} ${kernel('abs', 'abs', 'left')}
    (func (export "squaredDistance") (param $left i32) (param $right i32) (param $rows i32) (result f64)
      (local $gap v128) ${PAIRS.map((offset) => `(local $sum${offset} v128)`).join('')}
      ${loop(['left', 'right'], addSquare)}
      (local.set $gap ${PAIRS.map((offset) => `(local.get $sum${offset})`).reduce((a, b) => `(f64x2.add ${a} ${b})`)})
      (f64.add (f64x2.extract_lane 0 (local.get $gap)) (f64x2.extract_lane 1 (local.get $gap)))))`;
}

/** Column arithmetic in WebAssembly SIMD, which rounds as JavaScript does, and in JavaScript where SIMD has no instruction. */
export function createKernels(): Kernels {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(compile(moduleText())));
  const cells = new Float64Array((exports.memory as { buffer: ArrayBuffer }).buffer);
  const simd = exports as Record<string, Kernel>;
  const operations = new Map<string, Operation>();
  for (const name of Object.keys(SIMD_OPERATORS))
    operations.set(name, {
      columns: simd[name]!,
      numberLeft: simd[`number${name}`],
      numberRight: simd[`${name}number`],
    });
  for (const name of UNARY) {
    const apply = Math[name];
    const columns: Kernel = (result, left, _right, _value, rows) => {
      for (let row = 0; row < rows; row++) cells[result + row] = apply(cells[left + row]!);
    };
    operations.set(name, { columns: simd[name] ?? columns });
  }
  operations.set('^', {
    columns(result, left, right, _value, rows) {
      for (let row = 0; row < rows; row++) cells[result + row] = cells[left + row]! ** cells[right + row]!;
    },
    numberRight(result, left, _right, power, rows) {
      if (!(Number.isInteger(power) && power >= 2 && power <= 12))
        for (let row = 0; row < rows; row++) cells[result + row] = cells[left + row]! ** power;
      // The block after the result's is free, and keeps the base intact until the last product.
      else
        for (let done = 1; done < power; done++)
          simd['*']!(done + 1 < power ? result + BLOCK : result, done > 1 ? result + BLOCK : left, left, 0, rows);
    },
  });
  return { cells, operations, squaredDistance: exports.squaredDistance as Kernels['squaredDistance'] };
}
