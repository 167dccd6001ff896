import type { Spec } from 'vega';
import type { TopLevelSpec } from 'vega-lite';

export const COLOURS = { run: '#1f5fbf', baseline: '#d9730d', ink: '#1c2330', faint: '#8b94a3' };
export const SERIES_COLOURS = [COLOURS.run, '#009e73', '#cc79a7', '#56b4e9', COLOURS.ink, '#7a4fc9'];
const WIDTH = 400;
const HEIGHT = 240;

const LABELS = { labelFontSize: 11, titleFontSize: 12, titleFontWeight: 'normal', titleColor: COLOURS.ink } as const;
const THEME = {
  background: 'white',
  padding: 6,
  aria: false,
  axis: { ...LABELS, gridColor: '#eceef2', domainColor: COLOURS.faint, tickColor: COLOURS.faint },
  legend: LABELS,
};

/** Draws a Vega specification as SVG. Vega is slow to load, so only a figure loads it. */
export async function draw(spec: Spec): Promise<string> {
  const { View, parse } = await import('vega');
  return new View(parse(spec, THEME), { renderer: 'none' }).toSVG();
}

/** Draws a Vega-Lite specification as SVG, in the report's size and style. */
export async function chart(spec: TopLevelSpec): Promise<string> {
  const { compile } = await import('vega-lite');
  const view = { stroke: null, continuousWidth: WIDTH, continuousHeight: HEIGHT };
  return draw(compile(spec, { config: { ...THEME, view } }).spec);
}

/** Colours data by its `label`, in order of appearance. One label alone needs no legend, unless `isNamed`. */
export function colourBy(
  labels: readonly string[],
  isNamed = false,
): { field: string; scale: object; legend: object | null } {
  const domain = [...new Set(labels)];
  const range = [...SERIES_COLOURS.toSpliced(1, 0, COLOURS.baseline), '#b8a100', '#b3261e', COLOURS.faint];
  const legend = { title: null, orient: 'top', columns: 4, symbolOpacity: 1, offset: 6 };
  return { field: 'label', scale: { domain, range }, legend: isNamed || domain.length > 1 ? legend : null };
}

/** An axis of whole numbers up to `most`. */
export function countAxis(title: string, most: number): { title: string; format: string; tickCount: number } {
  return { title, format: ',d', tickCount: Math.max(1, Math.min(6, Math.floor(most))) };
}
