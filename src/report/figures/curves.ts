import type { Band } from '../../lineage/run.ts';
import { COLOURS, chart, countAxis } from './chart.ts';

const MOST_POINTS_A_CURVE = 400;
const MOST_POINTS = 10_000;
const BASELINE = 'Subtree baseline';

/** Cumulative counts by step, over the baseline's band if there is one. */
export function curvesFigure(title: string, curves: readonly (readonly number[])[], band?: Band): Promise<string> {
  const steps = Math.max(...curves.map(({ length }) => length - 1));
  const points = Math.min(MOST_POINTS_A_CURVE, Math.max(20, Math.floor(MOST_POINTS / curves.length)));
  const series = curves.length > 1 ? 'Runs' : 'This run';
  const values = curves.flatMap((curve, run) =>
    spacedSteps(curve.length - 1, points).map((step) => ({ series, run, step, count: curve[step] })),
  );
  const baseline = band
    ? spacedSteps(Math.min(steps, band.mean.length - 1), MOST_POINTS_A_CURVE).map((step) => ({
        series: BASELINE,
        step,
        count: band.mean[step],
        low: band.low[step],
        high: band.high[step],
      }))
    : [];
  const most = Math.max(baseline.at(-1)?.high ?? 0, ...curves.map((curve) => curve.at(-1)!));
  const y = { field: 'count', type: 'quantitative', axis: countAxis(title, most) } as const;
  const thinness = Math.sqrt(curves.length);
  return chart({
    encoding: {
      x: { field: 'step', type: 'quantitative', axis: countAxis('Step', steps), scale: { nice: false } },
      color: {
        field: 'series',
        scale: { domain: band ? [series, BASELINE] : [series], range: [COLOURS.run, COLOURS.baseline] },
        legend: { title: null, orient: 'top', symbolType: 'stroke', symbolOpacity: 1, symbolStrokeWidth: 2, offset: 6 },
      },
    },
    layer: [
      {
        data: { values },
        mark: { type: 'line', strokeWidth: 1 + 1 / thinness, opacity: Math.min(1, 1.5 / thinness) },
        encoding: { y, detail: { field: 'run' } },
      },
      {
        data: { values: baseline },
        mark: { type: 'area', opacity: 0.16 },
        encoding: { y: { ...y, field: 'low' }, y2: { field: 'high' } },
      },
      { data: { values: baseline }, mark: { type: 'line', strokeDash: [5, 3] }, encoding: { y } },
    ],
  });
}

/** Up to `count` evenly spaced steps after 0, the last among them. */
function spacedSteps(last: number, count: number): number[] {
  const gaps = Math.min(last, count);
  return Array.from({ length: gaps + 1 }, (_, index) => Math.round((index * last) / Math.max(1, gaps)));
}
