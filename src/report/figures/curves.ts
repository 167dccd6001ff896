import { thinned } from '../../analysis/statistics.ts';
import { groupBy } from '../../common/group-by.ts';
import type { Band } from '../../lineage/run.ts';
import { plainLine } from '../format.ts';
import { COLOURS, chart, colourBy, countAxis, OTHERS, othersFirst, SERIES_COLOURS } from './chart.ts';

export interface Curve {
  readonly name: string;
  /** By step, from 0. */
  readonly counts: readonly number[];
}

const MOST_POINTS_A_CURVE = 400;
const MOST_POINTS = 6000;
const LONGEST_NAME = 22;
const BASELINE = 'Subtree baseline';

/** Counts by step, over the baseline's band if there is one. A few curves get a colour each; many share one. */
export function curvesFigure(title: string, curves: readonly Curve[], band?: Band): Promise<string> {
  const steps = Math.max(...curves.map(({ counts }) => counts.length - 1));
  const isCrowd = curves.length > SERIES_COLOURS.length;
  const names = curves.map(({ name }) => (isCrowd ? 'Runs' : endOf(plainLine(name))));
  const values = pointsOf(curves).map((point) => ({ ...point, series: names[point.run] }));
  const baseline = band
    ? thinned([...band.mean.keys()].slice(0, steps + 1), MOST_POINTS_A_CURVE + 1).map((step) => ({
        series: BASELINE,
        step,
        count: band.mean[step],
        low: band.low[step],
        high: band.high[step],
      }))
    : [];
  const most = values.reduce((largest, { count }) => Math.max(largest, count), baseline.at(-1)?.high ?? 0);
  const y = { field: 'count', type: 'quantitative', axis: countAxis(title, most) } as const;
  const series = [...new Set(names)];
  const line = isCrowd ? { strokeWidth: 1, opacity: 1.5 / Math.sqrt(curves.length) } : { strokeWidth: 2 };
  return chart({
    encoding: {
      x: { field: 'step', type: 'quantitative', axis: countAxis('Step', steps), scale: { nice: false } },
      color: {
        field: 'series',
        scale: {
          domain: band ? [...series, BASELINE] : series,
          range: [...SERIES_COLOURS.slice(0, series.length), COLOURS.baseline],
        },
        legend: { title: null, orient: 'top', columns: 3, symbolType: 'stroke', symbolOpacity: 1, offset: 6 },
      },
    },
    layer: [
      {
        data: { values: baseline },
        mark: { type: 'area', opacity: 0.18 },
        encoding: { y: { ...y, field: 'low' }, y2: { field: 'high' } },
      },
      { data: { values }, mark: { type: 'line', ...line }, encoding: { y, detail: { field: 'run' } } },
      { data: { values: baseline }, mark: { type: 'line', strokeDash: [5, 3] }, encoding: { y } },
    ],
  });
}

/** Many curves, coloured by name in the given `order`. */
export function labelledCurvesFigure(
  title: string,
  curves: readonly Curve[],
  order: readonly string[],
): Promise<string> {
  const values = pointsOf(curves).map((point) => ({ ...point, label: curves[point.run]!.name }));
  const namesakes = groupBy(curves, ({ name }) => name);
  const axisOf = (field: 'step' | 'count', name: string) =>
    ({ field, type: 'quantitative', axis: countAxis(name, Math.max(...values.map((point) => point[field]))) }) as const;
  // Each name has a layer, so that a lone curve is drawn boldly and a crowd faintly.
  const layer = othersFirst([...namesakes].map(([label, { length }]) => ({ label, length }))).map(
    ({ label, length }) => ({
      data: { values: values.filter((point) => point.label === label) },
      mark: {
        type: 'line' as const,
        strokeWidth: length > 1 || label === OTHERS ? 1 : 2,
        opacity: label === OTHERS ? 0.7 : Math.min(1, 2 / Math.sqrt(length)),
      },
    }),
  );
  return chart({
    encoding: {
      x: { ...axisOf('step', 'Step'), scale: { nice: false } },
      y: axisOf('count', title),
      color: colourBy([...namesakes.keys()], { order }),
      detail: { field: 'run' },
    },
    layer,
  });
}

function pointsOf(curves: readonly Curve[]): { run: number; step: number; count: number }[] {
  const points = Math.min(MOST_POINTS_A_CURVE, Math.max(20, Math.floor(MOST_POINTS / curves.length)));
  return curves.flatMap(({ counts }, run) =>
    thinned([...counts.keys()], points + 1).map((step) => ({ run, step, count: counts[step]! })),
  );
}

/** Paths differ at their ends. */
function endOf(name: string): string {
  return name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name;
}
