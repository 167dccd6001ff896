import { thinned } from '../../analysis/statistics.ts';
import type { Band } from '../../lineage/run.ts';
import { plainLine } from '../format.ts';
import { COLOURS, chart, countAxis, SERIES_COLOURS } from './chart.ts';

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
  const points = Math.min(MOST_POINTS_A_CURVE, Math.max(20, Math.floor(MOST_POINTS / curves.length)));
  const isCrowd = curves.length > SERIES_COLOURS.length;
  const names = curves.map(({ name }) => (isCrowd ? 'Runs' : endOf(plainLine(name))));
  const values = curves.flatMap(({ counts }, run) =>
    thinned([...counts.keys()], points + 1).map((step) => ({ series: names[run], run, step, count: counts[step]! })),
  );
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

/** Paths differ at their ends. */
function endOf(name: string): string {
  return name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name;
}
