import { quantileOf, thinned } from '../../analysis/statistics.ts';
import { groupBy } from '../../common/group-by.ts';
import { chart, colourBy, countAxis } from './chart.ts';
import { magnitude } from './magnitude.ts';

export interface Series {
  readonly label: string;
  /** The points of all its runs together. */
  readonly points: readonly (readonly [x: number, y: number])[];
}

/** A line's place at one `x`, and its band there. */
export interface Stretch extends Readonly<Record<'x' | 'y' | 'low' | 'high', number>> {
  readonly label: string;
}

interface Style {
  readonly zero?: boolean;
  readonly isStepped?: boolean;
  readonly isLinear?: boolean;
  /** The labels in the order of their colours. */
  readonly order?: readonly string[];
}

const MOST_POINTS = 300;

/** A line for each series, over whole numbers. Of several runs it is the median, in a band between the quartiles. */
export function seriesFigure(
  titles: { readonly x: string; readonly y: string },
  series: readonly Series[],
  style: Style = {},
): Promise<string> {
  const values = series.flatMap(({ label, points }) => {
    const places = [...groupBy(points, ([x]) => x)].sort(([a], [b]) => a - b);
    return thinned(places, MOST_POINTS).map(([x, here]) => {
      const ys = here.map(([, y]) => y);
      return { label, x, low: quantileOf(ys, 0.25), y: quantileOf(ys, 0.5), high: quantileOf(ys, 0.75) };
    });
  });
  return bandsFigure(titles, values, { order: series.map(({ label }) => label), ...style });
}

/** A line in a band for each label. */
export function bandsFigure(
  titles: { readonly x: string; readonly y: string },
  values: readonly Stretch[],
  { zero, isStepped, isLinear, order }: Style,
): Promise<string> {
  const xs = values.map(({ x }) => x);
  const y = magnitude(
    titles.y,
    values.flatMap(({ low, high }) => [low, high]),
    { zero, isLinear },
  );
  const interpolate = isStepped ? 'step-after' : 'linear';
  const band = {
    mark: { type: 'area', opacity: 0.16, interpolate },
    encoding: { y: { ...y, field: 'low' }, y2: { field: 'high' } },
  } as const;
  return chart({
    height: 200,
    data: { values },
    encoding: {
      x: { field: 'x', type: 'quantitative', axis: countAxis(titles.x, Math.max(...xs)), scale: { nice: false } },
      color: colourBy(
        values.map(({ label }) => label),
        { order },
      ),
    },
    layer: [
      ...(values.some(({ low, high }) => low < high) ? [band] : []),
      {
        mark: { type: 'line', strokeWidth: 2, interpolate, point: new Set(xs).size < 3 },
        encoding: { y: { ...y, field: 'y' } },
      },
    ],
  });
}
