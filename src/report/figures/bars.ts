import type { Interval } from '../../analysis/statistics/bootstrap.ts';
import { COLOURS, chart, colourBy, namedRows } from './chart.ts';

export interface Bar {
  readonly group: string;
  readonly label: string;
  readonly value: number;
  readonly interval: Interval | null;
}

/** Horizontal bars in groups, coloured by label, each with a line over its interval. */
export function barsFigure(title: string, bars: readonly Bar[]): Promise<string> {
  const groups = [...new Set(bars.map(({ group }) => group))];
  const labels = [...new Set(bars.map(({ label }) => label))];
  const values = bars.map(({ group, label, value, interval }) => {
    const [low, high] = interval ?? [value, value];
    return { row: groups.indexOf(group), label, value, low, high };
  });
  const { y, frame, legend } = namedRows(groups, 11 * labels.length + 16, labels.length);
  const x = { type: 'quantitative', axis: { title: `Mean ${title}`, tickCount: 5 } } as const;
  const color = colourBy(labels, { isNamed: true });
  return chart({
    ...frame,
    width: 260,
    data: { values },
    encoding: {
      y: { ...y, scale: { paddingInner: 0.3, paddingOuter: 0.1 } },
      yOffset: { field: 'label', sort: labels },
    },
    layer: [
      {
        mark: 'bar',
        encoding: {
          x: { ...x, field: 'value' },
          color: { ...color, legend: { ...color.legend, ...legend } },
        },
      },
      { mark: { type: 'rule', color: COLOURS.ink }, encoding: { x: { ...x, field: 'low' }, x2: { field: 'high' } } },
    ],
  });
}
