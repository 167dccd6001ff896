import { COLOURS, chart, countAxis } from './chart.ts';

const MOST_BARS = 50;

/** Bars of counts by a whole number from 1 up. Neighbours share a bar where there would be too many. */
export function histogramFigure(
  titles: { readonly x: string; readonly y: string },
  counts: readonly (readonly [value: number, count: number])[],
): Promise<string> {
  const largest = counts.reduce((most, [value]) => Math.max(most, value), 5);
  const width = Math.ceil(largest / MOST_BARS);
  const bars = new Map<number, number>();
  for (const [value, count] of counts) {
    const bar = Math.floor((value - 1) / width);
    bars.set(bar, (bars.get(bar) ?? 0) + count);
  }
  const values = [...bars].map(([bar, count]) => ({
    from: 0.5 + (bar + 0.08) * width,
    to: 0.5 + (bar + 0.92) * width,
    count,
  }));
  return chart({
    height: 150,
    data: { values },
    mark: { type: 'rect', color: COLOURS.run },
    encoding: {
      x: {
        field: 'from',
        type: 'quantitative',
        scale: { domain: [0.5, Math.ceil(largest / width) * width + 0.5], nice: false, zero: false },
        axis: { ...countAxis(width > 1 ? `${titles.x} (bars of ${width})` : titles.x, largest - 1), grid: false },
      },
      x2: { field: 'to' },
      y: { field: 'count', type: 'quantitative', axis: countAxis(titles.y, Math.max(...bars.values())) },
      y2: { datum: 0 },
    },
  });
}
