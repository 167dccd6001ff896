import { thinned } from '../../analysis/statistics.ts';
import { COLOURS, chart, colourBy, othersFirst } from './chart.ts';
import { magnitude } from './magnitude.ts';

export interface Dot {
  readonly label: string;
  readonly x: number;
  readonly y: number;
}

export const MOST_DOTS = 800;

interface Style {
  /** `diagonal` gives both axes one scale and draws the line on which they agree; `stairs` joins a front's dots. */
  readonly guide?: 'diagonal' | 'stairs';
  /** The labels in the order of their colours. */
  readonly order?: readonly string[];
  readonly isLinear?: boolean;
}

export function scatterFigure(
  titles: { readonly x: string; readonly y: string },
  dots: readonly Dot[],
  { guide, order, isLinear }: Style = {},
): Promise<string> {
  const values = othersFirst(thinned(dots, MOST_DOTS));
  const both = values.flatMap(({ x, y }) => [x, y]);
  const channel = (field: 'x' | 'y') => ({
    field,
    ...magnitude(titles[field], guide === 'diagonal' ? both : values.map((dot) => dot[field]), {
      zero: guide !== 'diagonal',
      isLinear,
    }),
  });
  const ends = [Math.min(...both), Math.max(...both)].map((end) => ({ x: end, y: end }));
  const color = colourBy(
    dots.map(({ label }) => label),
    { order },
  );
  const guides = {
    diagonal: { data: { values: ends }, mark: { type: 'line', color: COLOURS.faint, strokeWidth: 1 } },
    stairs: { mark: { type: 'line', interpolate: 'step-after', strokeWidth: 1.5 }, encoding: { color } },
  } as const;
  const isCrowd = values.length > 100;
  return chart({
    data: { values },
    encoding: { x: channel('x'), y: channel('y') },
    layer: [
      ...(guide ? [guides[guide]] : []),
      { mark: { type: 'circle', size: isCrowd ? 22 : 45, opacity: isCrowd ? 0.55 : 0.85 }, encoding: { color } },
    ],
  });
}
