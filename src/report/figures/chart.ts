import type { Spec } from 'vega';
import type { TopLevelSpec } from 'vega-lite';
import { shortLabels } from '../format.ts';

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

/** The label of data that is drawn in grey, behind the rest. */
export const OTHERS = 'others';

export const othersFirst = <T extends { label: string }>(data: readonly T[]): T[] =>
  data.toSorted((a, b) => Number(b.label === OTHERS) - Number(a.label === OTHERS));

/** A Vega expression for the text of a label among `texts`. */
function textExpression(texts: readonly string[], index: string): string {
  return `${JSON.stringify(texts)}[${index}]`;
}

/**
 * Colours data by its `label`, in order of appearance, or by its place in `order` where figures share their colours.
 * One label alone needs no legend, unless `isNamed`.
 */
export function colourBy(
  labels: readonly string[],
  { isNamed = false, order = [] as readonly string[] } = {},
): { field: string; scale: object; legend: object | null } {
  const present = new Set(labels);
  const all = [...new Set([...order, ...labels])];
  const domain = all.filter((label) => present.has(label));
  const colours = [...SERIES_COLOURS.toSpliced(1, 0, COLOURS.baseline), '#b8a100', '#b3261e', COLOURS.faint];
  const range = domain.map((label) => (label === OTHERS ? '#b9bfc9' : colours[all.indexOf(label) % colours.length]));
  const texts = shortLabels(domain, 48);
  const columns = Math.max(1, Math.min(4, Math.floor(56 / (3 + Math.max(...texts.map(({ length }) => length))))));
  const labelExpr = textExpression(texts, 'datum.index');
  const legend = { title: null, orient: 'top', columns, symbolOpacity: 1, offset: 6, labelLimit: 0, labelExpr };
  return { field: 'label', scale: { domain, range }, legend: isNamed || all.length > 1 ? legend : null };
}

interface Rows {
  readonly y: { field: string; type: 'ordinal'; axis: object };
  readonly frame: { autosize: 'none'; height: number; padding: object };
  /** Places a legend under the chart. */
  readonly legend: object;
}

/** Names each `row` of the data, counting from 0. The margins are set here, as Vega's guess at them is far too wide. */
export function namedRows(labels: readonly string[], rowHeight: number, legendLines = 0): Rows {
  const texts = shortLabels(labels, legendLines > 0 ? 38 : 52);
  const left = 16 + 6.4 * Math.max(...texts.map(({ length }) => length));
  const height = rowHeight * labels.length;
  const labelExpr = textExpression(texts, 'datum.value');
  return {
    y: {
      field: 'row',
      type: 'ordinal',
      axis: { title: null, ticks: false, labelPadding: 8, labelLimit: 0, labelExpr },
    },
    frame: { autosize: 'none', height, padding: { left, top: 6, right: 20, bottom: 42 + 15 * legendLines } },
    legend: { orient: 'none', columns: 1, legendX: Math.max(10 - left, -80), legendY: height + 42 },
  };
}

/** An axis of whole numbers up to `most`. */
export function countAxis(title: string, most: number): { title: string; format: string; tickCount: number } {
  return { title, format: ',d', tickCount: Math.max(1, Math.min(6, Math.floor(most))) };
}
