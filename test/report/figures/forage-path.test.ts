import { Resvg } from '@resvg/resvg-js';
import { expect, test } from 'vitest';
import { foragePathSvg } from '../../../src/report/figures/forage-path.ts';

const row = (...columns) => columns.map((x) => [x, 0]);
const map = { width: 12, height: 12, walls: row(5), hazards: row(4), resources: row(1, 3) };
const trace = { ...map, path: row(0, 1, 2), collected: 1, actions: 2, ending: 'idle' };

test('the figure states the result, has a legend, and tells collected resources from missed ones', () => {
  const svg = foragePathSvg(trace);
  for (const text of ['collected 1 of 2 resources', 'It stopped acting after 2 actions.', '>Hazard<', '>Missed<'])
    expect(svg).toContain(text);
  const { pixels, width } = new Resvg(svg, { font: { loadSystemFonts: false } }).render();
  const colourAt = (column) => pixels.readUIntBE(4 * (75 * width + 29 + 26 * column), 3);
  expect([1, 3, 5].map(colourAt)).toEqual([0x059669, 0xffffff, 0x94a3b8]);
});

test('an agent that never moved is drawn', () => {
  expect(foragePathSvg({ ...trace, path: row(0) })).not.toMatch(/NaN|undefined/);
});

test('text in a stored trace never becomes markup', () => {
  const text = '<script>';
  const tampered = { ...trace, width: text, collected: text, actions: text, ending: text, path: row(text, text) };
  expect(foragePathSvg(tampered)).not.toContain(text);
});
