import { Random } from '../../common/random.ts';
import { quantileOf } from '../statistics.ts';

export type Interval = readonly [low: number, high: number];

const RESAMPLES = 2000;
/** With fewer, the interval would only repeat the values. */
const FEWEST_VALUES = 3;

/** The 95% percentile interval of a statistic, or null for too few values. The same values give the same interval. */
export function bootstrapInterval(
  values: readonly number[],
  statistic: (sample: readonly number[]) => number,
): Interval | null {
  if (values.length < FEWEST_VALUES) return null;
  const random = new Random(0);
  const sorted = values.toSorted((a, b) => a - b);
  const estimates = Array.from({ length: RESAMPLES }, () => statistic(sorted.map(() => random.pick(sorted))));
  return [quantileOf(estimates, 0.025), quantileOf(estimates, 0.975)];
}
