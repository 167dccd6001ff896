import { chart, colourBy } from './chart.ts';

export interface Share {
  readonly bar: string;
  readonly label: string;
  readonly share: number;
}

/** Horizontal bars, each stacked from its labelled shares. */
export function sharesFigure(title: string, values: readonly Share[]): Promise<string> {
  return chart({
    width: 300,
    height: { step: 24 },
    data: { values },
    mark: 'bar',
    encoding: {
      x: { field: 'share', type: 'quantitative', axis: { title, format: '.2~%', tickCount: 5 } },
      y: { field: 'bar', type: 'nominal', sort: null, axis: { title: null, labelLimit: 220 } },
      color: colourBy(
        values.map(({ label }) => label),
        true,
      ),
    },
  });
}
