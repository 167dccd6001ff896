import type { DistanceMatrix } from '../../analysis/distance.ts';
import { shortLabels } from '../format.ts';
import { countAxis, draw } from './chart.ts';

const SIDE = 340;
const SHADES = 64;
const SCHEME = 'magma';
const LEGEND = { fill: 'distance', type: 'gradient', title: 'Distance', gradientThickness: 10 } as const;
const PANEL = { side: 220, pitch: 262, across: 3, longestTitle: 38 };

/** The matrix as one embedded PNG, with axes and a colour scale. */
export async function heatmapFigure({ size, stride, values }: DistanceMatrix): Promise<string> {
  const largest = largestOf(values);
  const image = await imageOf({ size, stride, values }, largest);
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
    legends: [LEGEND],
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

/** Small heatmaps under their titles, on one colour scale. */
export async function heatmapGridFigure(panels: readonly (DistanceMatrix & { title: string })[]): Promise<string> {
  const largest = Math.max(...panels.map(({ values }) => largestOf(values)));
  const titles = shortLabels(
    panels.map(({ title }) => title),
    PANEL.longestTitle,
  );
  const values = await Promise.all(
    panels.map(async (panel, index) => ({
      x: PANEL.pitch * (index % PANEL.across),
      y: PANEL.pitch * Math.floor(index / PANEL.across),
      title: titles[index],
      image: await imageOf(panel, largest),
    })),
  );
  const [x, side, from] = [{ field: 'x' }, { value: PANEL.side }, { data: 'panels' }];
  const image = {
    x,
    y: { field: 'y' },
    image: { field: 'image' },
    width: side,
    height: side,
    smooth: { value: false },
  };
  return draw({
    width: PANEL.pitch * Math.min(PANEL.across, panels.length) - 20,
    height: PANEL.side,
    data: [{ name: 'panels', values }],
    scales: [{ name: 'distance', domain: [0, largest], range: { scheme: SCHEME } }],
    legends: [LEGEND],
    marks: [
      { type: 'image', from, encode: { enter: image } },
      { type: 'text', from, encode: { enter: { x, y: { field: 'y', offset: -6 }, text: { field: 'title' } } } },
    ],
  });
}

const largestOf = (values: Float32Array): number => values.reduce((most, value) => Math.max(most, value), 0) || 1;

async function imageOf({ size, values }: DistanceMatrix, largest: number): Promise<{ src: string }> {
  const [{ scheme }, { encode }] = await Promise.all([import('vega'), import('fast-png')]);
  const colourAt = scheme(SCHEME) as (share: number) => string;
  const palette = Array.from({ length: SHADES }, (_, shade) =>
    colourAt(shade / (SHADES - 1))
      .match(/\d+/g)!
      .map(Number),
  );
  const data = new Uint8Array(values.map((value) => Math.round(((SHADES - 1) * value) / largest)));
  const png = encode({ width: size, height: size, data, channels: 1, depth: 8, palette });
  return { src: `data:image/png;base64,${Buffer.from(png).toString('base64')}` };
}
