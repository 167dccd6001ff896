import { instantiate, type Memory, pagesFor } from '../common/wasm.ts';

/** Tokens as small whole numbers. */
export type Sequence = readonly number[];

export const WORD_BITS = 32;
/** So many patterns go down a text side by side, each in a lane of a vector. */
const LANES = 4;

const word = (value: number): string => `(v128.const i32x4 ${`${value} `.repeat(LANES)})`;

/**
 * Myers's bit-vector algorithm for one word of the patterns, down each text, adding to the text's distances what the
 * word's `rows` contribute. Memory begins with each symbol's matches. A column's carry into the next word is its
 * lowest bit for +1 and its highest for -1.
 */
const MODULE = `(module (memory (export "memory") 1)
  (func (export "sweep") (param $token i32) (param $carry i32) (param $end i32) (param $lastEnd i32) (param $distance i32) (param $rows i32)
    (local $stop i32) (local $plus v128) (local $minus v128) (local $in v128) (local $match v128)
    (local $vertical v128) (local $horizontal v128) (local $rises v128) (local $falls v128) (local $highest v128)
    (local.set $highest ${word(1 << 31)})
    (loop $texts
      (local.set $plus ${word(-1)})
      (local.set $minus ${word(0)})
      (local.set $stop (i32.load (local.get $end)))
      (if (i32.lt_u (local.get $token) (local.get $stop)) (then (loop $columns
        (local.set $in (v128.load (local.get $carry)))
        (local.set $match (v128.load (i32.shl (i32.load (local.get $token)) (i32.const 4))))
        (local.set $vertical (v128.or (local.get $match) (local.get $minus)))
        (local.set $match (v128.or (local.get $match) (i32x4.shr_u (local.get $in) (i32.const 31))))
        (local.set $horizontal (v128.or (local.get $match)
          (v128.xor (local.get $plus) (i32x4.add (local.get $plus) (v128.and (local.get $match) (local.get $plus))))))
        (local.set $rises (v128.or (local.get $minus) (v128.not (v128.or (local.get $horizontal) (local.get $plus)))))
        (local.set $falls (v128.and (local.get $plus) (local.get $horizontal)))
        (v128.store (local.get $carry) (v128.or (i32x4.shr_u (local.get $rises) (i32.const 31))
          (v128.and (local.get $falls) (local.get $highest))))
        (local.set $rises (v128.or (i32x4.shl (local.get $rises) (i32.const 1)) (v128.andnot (local.get $in) (local.get $highest))))
        (local.set $falls (v128.or (i32x4.shl (local.get $falls) (i32.const 1)) (i32x4.shr_u (local.get $in) (i32.const 31))))
        (local.set $plus (v128.or (local.get $falls) (v128.not (v128.or (local.get $vertical) (local.get $rises)))))
        (local.set $minus (v128.and (local.get $rises) (local.get $vertical)))
        (local.set $carry (i32.add (local.get $carry) (i32.const 16)))
        (br_if $columns (i32.lt_u (local.tee $token (i32.add (local.get $token) (i32.const 4))) (local.get $stop))))))
      (v128.store (local.get $distance) (i32x4.add (v128.load (local.get $distance))
        (i32x4.extadd_pairwise_i16x8_s (i16x8.extadd_pairwise_i8x16_s (i8x16.sub
          (i8x16.popcnt (v128.and (local.get $plus) (v128.load (local.get $rows))))
          (i8x16.popcnt (v128.and (local.get $minus) (v128.load (local.get $rows)))))))))
      (local.set $distance (i32.add (local.get $distance) (i32.const 16)))
      (br_if $texts (i32.lt_u (local.tee $end (i32.add (local.get $end) (i32.const 4))) (local.get $lastEnd))))))`;

/** Its arguments are addresses in bytes. */
type Sweep = (tokens: number, carries: number, ends: number, lastEnd: number, distances: number, rows: number) => void;

let module: { readonly memory: Memory; readonly sweep: Sweep } | undefined;
let cells = new Int32Array(0);
/** The symbols that have room at the beginning of `cells`. All their matches are 0 between sweeps. */
let tabled = 0;

/**
 * Tells `visit` the edit distance from each sequence to each one before it, row by row. All symbols are below
 * `symbols`. It is quickest with the shortest sequences first.
 */
export function eachEditDistance(
  sequences: readonly Sequence[],
  symbols: number,
  visit: (row: number, column: number, edits: number) => void,
): void {
  const count = sequences.length;
  const length = sequences.reduce((sum, sequence) => sum + sequence.length, 0);
  const rows = LANES * Math.max(symbols, tabled);
  const distances = rows + LANES;
  const carries = distances + LANES * count;
  const tokens = carries + LANES * length;
  const ends = tokens + length;
  module ??= instantiate<{ sweep: Sweep }>(MODULE);
  if (cells.length < ends + count) {
    module.memory.grow(pagesFor(4 * (ends + count)));
    cells = new Int32Array(module.memory.buffer);
  }
  cells.fill(0, LANES * tabled, distances);
  tabled = rows / LANES;
  for (let index = 0, end = tokens; index < count; index++) {
    cells.set(sequences[index]!, end);
    end += sequences[index]!.length;
    cells[ends + index] = 4 * end;
  }

  for (let first = 1; first < count; first += LANES) {
    const patterns = sequences.slice(first, first + LANES);
    const texts = first + patterns.length - 1;
    cells.fill(0, distances, distances + LANES * texts);
    cells.fill(1, carries, carries + LANES * (cells[ends + texts - 1]! / 4 - tokens));
    const longest = patterns.reduce((most, pattern) => Math.max(most, pattern.length), 0);
    for (let start = 0; start < longest; start += WORD_BITS) {
      toggleMatches(patterns, start, rows);
      module.sweep(4 * tokens, 4 * carries, 4 * ends, 4 * (ends + texts), 4 * distances, 4 * rows);
      toggleMatches(patterns, start, rows);
    }
    for (let lane = 0; lane < patterns.length; lane++)
      for (let column = 0; column < first + lane; column++)
        visit(first + lane, column, sequences[column]!.length + cells[distances + LANES * column + lane]!);
  }
}

export function editDistance(one: Sequence, other: Sequence, symbols: number): number {
  // What a change leaves alone at both ends costs nothing.
  const shortest = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < shortest && one[head] === other[head]) head++;
  while (head + tail < shortest && one[one.length - 1 - tail] === other[other.length - 1 - tail]) tail++;
  let distance = Math.abs(one.length - other.length);
  if (head + tail === shortest) return distance;
  const middles = [one.slice(head, one.length - tail), other.slice(head, other.length - tail)];
  eachEditDistance(middles, symbols, (_row, _column, edits) => {
    distance = edits;
  });
  return distance;
}

/** Sets the bits for a word of each pattern, or clears them again. */
function toggleMatches(patterns: readonly Sequence[], start: number, rows: number): void {
  for (let lane = 0; lane < patterns.length; lane++) {
    const pattern = patterns[lane]!;
    for (let bit = 0; bit < WORD_BITS && start + bit < pattern.length; bit++) {
      cells[LANES * pattern[start + bit]! + lane]! ^= 1 << bit;
      cells[rows + lane]! ^= 1 << bit;
    }
  }
}
