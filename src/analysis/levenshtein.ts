/** Tokens as small whole numbers. */
export type Sequence = Int32Array;

export const WORD_BITS = 32;

let matches = new Int32Array(0);
let carries = new Uint8Array(0);

/**
 * The edit distance from `pattern` to each of `texts`, all over symbols below `symbols`. This is Myers's bit-vector
 * algorithm, one word of the pattern at a time. Sharing the pattern's table among many texts is what makes all-pairs
 * distances faster than calls of a two-string library.
 */
export function editDistances(pattern: Sequence, texts: readonly Sequence[], symbols: number): number[] {
  const distances = texts.map((text) => text.length);
  const length = distances.reduce((sum, size) => sum + size, 0);
  if (matches.length < symbols) matches = new Int32Array(2 * symbols);
  if (carries.length < length) carries = new Uint8Array(2 * length);
  carries.fill(1, 0, length);
  for (let start = 0; start < pattern.length; start += WORD_BITS) {
    const bits = Math.min(WORD_BITS, pattern.length - start);
    for (let bit = 0; bit < bits; bit++) matches[pattern[start + bit]!]! |= 1 << bit;
    for (let index = 0, offset = 0; index < texts.length; offset += texts[index++]!.length) {
      distances[index]! += sweep(texts[index]!, matches, carries, offset, (-1 >>> (WORD_BITS - bits)) | 0);
    }
    for (let bit = 0; bit < bits; bit++) matches[pattern[start + bit]!] = 0;
  }
  return distances;
}

/** Runs one word down a text, and returns what its rows add to the distance. A carry is 1 for +1 and 2 for -1. */
function sweep(text: Sequence, matches: Int32Array, carries: Uint8Array, offset: number, rows: number): number {
  let plus = -1;
  let minus = 0;
  for (let column = 0; column < text.length; column++) {
    const carry = carries[offset + column]!;
    const match = matches[text[column]!]!;
    const vertical = match | minus;
    const seed = match | (carry >> 1);
    const horizontal = ((((seed & plus) + plus) | 0) ^ plus) | seed;
    const rises = minus | ~(horizontal | plus);
    const falls = plus & horizontal;
    carries[offset + column] = (rises >>> 31) | ((falls >>> 31) << 1);
    const shifted = (rises << 1) | (carry & 1);
    plus = (falls << 1) | (carry >> 1) | ~(vertical | shifted);
    minus = shifted & vertical;
  }
  return countBits(plus & rows) - countBits(minus & rows);
}

function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
