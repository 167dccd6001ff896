import { groupBy, quantileOf, thinned } from '../../analysis/statistics.ts';
import { chart, colourBy, countAxis } from './chart.ts';
import { magnitude } from './magnitude.ts';

export interface Series {
  readonly label: string;
  /** The points of all its runs together. */
  readonly points: readonly (readonly [x: number, y: number])[];
}

const MOST_POINTS = 300;

/** A line for each series, over whole numbers. Of several runs it is the median, in a band between the quartiles. */
export function seriesFigure(
  titles: { readonly x: string; readonly y: string },
  series: readonly Series[],
  { zero = false, isStepped = false } = {},
): Promise<string> {
  const values = series.flatMap(({ label, points }) => {
    const places = [...groupBy(points, ([x]) => x)].sort(([a], [b]) => a - b);
    return thinned(places, MOST_POINTS).map(([x, here]) => {
      const ys = here.map(([, y]) => y);
      return { label, x, low: quantileOf(ys, 0.25), y: quantileOf(ys, 0.5), high: quantileOf(ys, 0.75) };
    });
  });
  const xs = values.map(({ x }) => x);
  const y = magnitude(
    titles.y,
    values.flatMap(({ low, high }) => [low, high]),
    { zero },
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
      color: colourBy(series.map(({ label }) => label)),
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
