import { quantileOf } from '../../analysis/statistics.ts';

const WIDE_RATIO = 100;
const MOST_TICKS = 7;
/** A wider span would overflow the scale's own arithmetic. */
const MOST_DECADES = 250;

export interface Magnitude {
  readonly type: 'quantitative';
  readonly scale: object;
  readonly axis: object;
}

/**
 * A position channel that keeps `values` legible: linear, unless a few dwarf the rest, or they are errors or amounts
 * from `zero` that span orders of magnitude. Then it is logarithmic on both sides of 0, and has a place for 0 itself.
 */
export function magnitude(
  title: string,
  values: readonly number[],
  { zero = false, isLinear = false } = {},
): Magnitude {
  const sizes = values.map(Math.abs).filter((size) => size > 0);
  const [least, most] = [quantileOf(values, 0), quantileOf(values, 1)];
  const [smallest, typical, largest] = [0, 0.5, 1].map((share) => quantileOf(sizes, share)) as [number, number, number];
  if (isLinear || !(largest > WIDE_RATIO * (most <= 0 || zero ? smallest : typical))) {
    const scale = zero ? { zero } : { zero, domain: least < most ? [least, most] : [least - 1, most + 1], padding: 8 };
    return {
      type: 'quantitative',
      scale,
      axis: { title, tickCount: 6, format: largest >= 1e6 || largest < 1e-4 ? '.3~e' : ',~r' },
    };
  }
  const top = Math.min(308, Math.ceil(Math.log10(largest)));
  const bottom = Math.max(Math.floor(Math.log10(smallest)), top - MOST_DECADES);
  const stride = Math.ceil(((top - bottom) * (least < 0 && most > 0 ? 2 : 1)) / MOST_TICKS);
  const powers: number[] = [];
  for (let power = Math.ceil(bottom / stride) * stride; power <= top; power += stride)
    powers.push(Number(`1e${power}`));
  const ticks = [0, ...powers, ...powers.map((power) => -power)].filter((tick) => tick >= least && tick <= most);
  return {
    type: 'quantitative',
    scale: {
      type: 'symlog',
      constant: Math.max(10 ** (bottom - stride / 2 - 0.5), 1e-320),
      domain: [least, most],
      nice: false,
      zero: false,
      padding: 8,
    },
    axis: {
      title: `${title}, log scale`,
      values: ticks.sort((a, b) => a - b),
      labelExpr: "format(datum.value, !datum.value || inrange(abs(datum.value), [0.001, 10000]) ? ',~r' : '~e')",
    },
  };
}
