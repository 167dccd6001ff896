import { html, raw } from 'hono/html';
import { LEVELS } from '../../analysis/trace.ts';
import { curvesFigure } from '../figures/curves.ts';
import { paced } from './drawings.ts';
import type { Markup } from './markup.ts';

/** Novelty by step, for one run or several. */
export const progressFigures = paced(async (runs): Promise<Markup> => {
  const figures: Markup[] = [];
  const add = (name: string, caption: string, svg: string): number =>
    figures.push(html`<figure id="${name}">${raw(svg)}<figcaption>${caption}</figcaption></figure>`);
  const isOne = runs.length === 1;
  for (const level of LEVELS) {
    const curves = runs.map(({ header, curves }) => ({
      name: isOne ? 'This run' : `Run ${header.id}`,
      counts: curves[level],
    }));
    const band = isOne ? runs[0]!.baseline?.[`${level}s`] : undefined;
    const caption = `Distinct ${level}s so far. A flat curve finds nothing new.`;
    add(`unique-${level}s`, caption, await curvesFigure(`Unique ${level}s`, curves, band));
  }
  return html`<div class="figures">${figures}</div>`;
});
