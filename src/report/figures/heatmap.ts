import type { DistanceMatrix } from '../../analysis/distance.ts';
import { countAxis, draw } from './chart.ts';

const SIDE = 340;
const SHADES = 64;
const SCHEME = 'magma';

/** The matrix as one embedded PNG, with axes and a colour scale. */
export async function heatmapFigure({ size, stride, values }: DistanceMatrix): Promise<string> {
  const [{ scheme }, { encode }] = await Promise.all([import('vega'), import('fast-png')]);
  const colourAt = scheme(SCHEME) as (share: number) => string;
  const palette = Array.from({ length: SHADES }, (_, shade) =>
    colourAt(shade / (SHADES - 1))
      .match(/\d+/g)!
      .map(Number),
  );
  const largest = values.reduce((most, value) => Math.max(most, value), 0) || 1;
  const data = new Uint8Array(values.map((value) => Math.round(((SHADES - 1) * value) / largest)));
  const png = encode({ width: size, height: size, data, channels: 1, depth: 8, palette });
  const image = { src: `data:image/png;base64,${Buffer.from(png).toString('base64')}` };
  const axis = { scale: 'step', ...countAxis('Step', size - 1) };
  return draw({
    width: SIDE,
    height: SIDE,
    scales: [
      { name: 'step', domain: [-stride / 2, (size - 0.5) * stride], range: [0, SIDE], zero: false },
      { name: 'distance', domain: [0, largest], range: { scheme: SCHEME } },
    ],
    axes: [
      { ...axis, orient: 'bottom' },
      { ...axis, orient: 'left' },
    ],
    legends: [{ fill: 'distance', type: 'gradient', title: 'Distance', gradientThickness: 10 }],
    marks: [
      {
        type: 'image',
        encode: {
          enter: { image: { value: image }, width: { value: SIDE }, height: { value: SIDE }, smooth: { value: false } },
        },
      },
    ],
  });
}
