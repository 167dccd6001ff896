import { chart, colourBy, namedRows } from './chart.ts';

export interface Share {
  readonly bar: string;
  readonly label: string;
  readonly share: number;
}

/** Horizontal bars, each stacked from its labelled shares. */
export function sharesFigure(title: string, values: readonly Share[]): Promise<string> {
  const bars = [...new Set(values.map(({ bar }) => bar))];
  const causes = [...new Set(values.map(({ label }) => label))];
  const { y, frame, legend } = namedRows(bars, 24, causes.length);
  const color = colourBy(causes, { isNamed: true });
  return chart({
    ...frame,
    width: 260,
    data: { values: values.map((value) => ({ ...value, row: bars.indexOf(value.bar) })) },
    mark: 'bar',
    encoding: {
      x: { field: 'share', type: 'quantitative', axis: { title, format: '.2~%', tickCount: 5 } },
      y,
      color: { ...color, legend: { ...color.legend, ...legend } },
    },
  });
}
