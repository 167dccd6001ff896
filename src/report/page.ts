import { readFileSync } from 'node:fs';
import { html, raw } from 'hono/html';
import { packagePath } from '../common/package.ts';
import { formatNumber } from './format.ts';
import type { Figure, Listing, Section, Table } from './section.ts';

type Markup = ReturnType<typeof html>;

const DIFF_CLASSES: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'hunk' };
/** In rows. A long table scrolls in a box; a huge one is laid out only when it comes into view. */
const [LONG_TABLE, HUGE_TABLE] = [24, 100];
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/** One HTML file that loads nothing and runs nothing. The template escapes all but the figures' SVG. */
export function renderPage(title: string, subtitle: string, sections: readonly Section[]): string {
  return String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${raw(POLICY)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}: ${subtitle}</title>
<style>${raw(readFileSync(packagePath('assets', 'report.css'), 'utf8'))}</style>
</head>
<body>
<header><h1>${title}</h1><p>${subtitle}</p></header>
<main>${sections.map(renderSection)}</main>
<footer>Made by ramify. The measures follow “Mutation Without Variation” and “Evolving Code with a Large Language Model”.</footer>
</body>
</html>
`);
}

function renderSection({
  heading,
  lead,
  listings = [],
  prose = [],
  list,
  figures = [],
  tables = [],
  appendices = [],
}: Section): Markup {
  return html`
<section>
<h2>${heading}</h2>
${lead && html`<p class="lead">${lead}</p>`}
${listings.map(renderListing)}
${prose.map((paragraph) => html`<p>${paragraph}</p>`)}
${list && html`<h3>${list.title}</h3><ul>${list.items.map((item) => html`<li>${item}</li>`)}</ul>`}
${figures.length > 0 && html`<div class="figures">${figures.map(renderFigure)}</div>`}
${tables.map(renderTable)}
${appendices.map(({ title, text }) => html`<details><summary>${title}</summary><pre>${text}</pre></details>`)}
</section>`;
}

function renderListing({ title, text, isDiff }: Listing): Markup {
  const marked = (line: string): Markup => html`<span class="${DIFF_CLASSES[line.charAt(0)] ?? 'same'}">${line}</span>`;
  return html`<h3>${title}</h3><pre>${isDiff ? text.split('\n').map(marked) : text}</pre>`;
}

function renderFigure({ name, caption, svg, isWide }: Figure): Markup {
  return html`<figure id="${name}" class="${isWide ? 'wide' : 'half'}">${raw(svg)}<figcaption>${caption}</figcaption></figure>`;
}

function renderTable({ name, caption, columns, rows }: Table): Markup {
  const classes = ['table', rows.length > LONG_TABLE && 'long', rows.length > HUGE_TABLE && 'huge'];
  const kinds = columns.map(({ kind }) => kind ?? 'text');
  const renderCell = (cell: string | number, index: number): Markup =>
    html`<td class="${kinds[index]}">${typeof cell === 'number' ? formatNumber(cell) : cell}</td>`;
  return html`
<div class="${classes.filter(Boolean).join(' ')}"><table id="${name}">
<caption>${caption}</caption>
<thead><tr>${columns.map(({ title }, index) => html`<th class="${kinds[index]}">${title}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map(renderCell)}</tr>`)}</tbody>
</table></div>`;
}
