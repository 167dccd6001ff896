import type { Interval } from '../../analysis/statistics/bootstrap.ts';
import { thinned } from '../../analysis/statistics.ts';
import { COLOURS, chart, namedRows } from './chart.ts';
import { magnitude } from './magnitude.ts';

export interface Strip {
  readonly label: string;
  readonly values: readonly number[];
  readonly centre: number;
  readonly interval: Interval | null;
  readonly isBaseline?: boolean;
}

const MOST_DOTS = 1500;
/** Larger values, such as an error that is not finite, are drawn here. */
const LARGEST = 1e100;
const GOLDEN_RATIO = 0.618034;

/** A row of dots for each sample, under a mark at its centre and a line over its interval. */
export function stripFigure(title: string, strips: readonly Strip[], width = 560): Promise<string> {
  const step = strips.length > 20 ? 15 : 32;
  const placed = (value: number): number => Math.max(-LARGEST, Math.min(LARGEST, value));
  const dots = strips.flatMap(({ values, isBaseline }, row) => {
    const sorted = values.toSorted((a, b) => a - b);
    return thinned(sorted, Math.ceil(MOST_DOTS / strips.length) + 1).map((value, index) => ({
      row,
      x: placed(value),
      offset: (((0.5 + index * GOLDEN_RATIO) % 1) - 0.5) * 0.6 * step,
      colour: isBaseline ? COLOURS.baseline : COLOURS.run,
    }));
  });
  const centres = strips.map(({ centre, interval }, row) => {
    const [low, high] = (interval ?? [centre, centre]).map(placed);
    return { row, x: placed(centre), low, high };
  });
  const xs = dots.map(({ x }) => x);
  const isCount = xs.every((x) => Number.isInteger(x) && x >= 0 && x < 1000);
  const x = magnitude(title.charAt(0).toUpperCase() + title.slice(1), xs, {
    zero: xs.every((value) => value >= 0),
    isLinear: isCount,
  });
  const { y, frame } = namedRows(
    strips.map(({ label }) => label),
    step,
  );
  return chart({
    ...frame,
    width,
    encoding: { y, x: { field: 'x', ...x } },
    layer: [
      {
        data: { values: dots },
        mark: { type: 'circle', size: 24, opacity: 0.5, yOffset: { expr: 'datum.offset' } },
        encoding: { color: { field: 'colour', scale: null } },
      },
      {
        data: { values: centres },
        mark: { type: 'rule', strokeWidth: 1.5, color: COLOURS.ink },
        encoding: { x: { field: 'low', ...x }, x2: { field: 'high' } },
      },
      {
        data: { values: centres },
        mark: { type: 'tick', thickness: 2, size: 0.7 * step, color: COLOURS.ink, opacity: 1 },
      },
    ],
  });
}
