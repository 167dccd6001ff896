/** Divides first where scores near the largest number overflow their sum. */
export function meanOf(values: readonly number[]): number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return Number.isFinite(mean) ? mean : values.reduce((sum, value) => sum + value / values.length, 0);
}

/** The sample standard deviation, of at least two values. */
export function deviationOf(values: readonly number[]): number {
  const mean = meanOf(values);
  return Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1));
}

/** Interpolates between neighbours. There must be a value. */
export function quantileOf(values: readonly number[], share: number): number {
  const sorted = Float64Array.from(values).sort();
  const place = share * (sorted.length - 1);
  const weight = place % 1;
  return (1 - weight) * sorted[Math.floor(place)]! + weight * sorted[Math.ceil(place)]!;
}

/** Of the pairs that `truth` tells apart, the share that `guess` puts in the same order; a tie counts half. */
export function orderAgreement(points: readonly (readonly [truth: number, guess: number])[]): number | undefined {
  let pairs = 0;
  let agreement = 0;
  for (const [truth, guess] of points) {
    for (const [otherTruth, otherGuess] of points) {
      if (truth <= otherTruth) continue;
      pairs++;
      agreement += (1 + Math.sign(guess - otherGuess)) / 2;
    }
  }
  return pairs > 0 ? agreement / pairs : undefined;
}

/** At most `count` evenly spaced items, with the first and the last. */
export function thinned<T>(items: readonly T[], count: number): readonly T[] {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, index) => items[Math.round((index * (items.length - 1)) / (count - 1))]!);
}
