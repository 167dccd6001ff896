import { html } from 'hono/html';
import { formatNumber } from '../format.ts';
import type { Column } from '../section.ts';

export type Markup = ReturnType<typeof html>;
export type Content = Markup | string | false | undefined | readonly Content[];

/** The reader's choices on a run's page. They are all in its address, so it can be bookmarked. */
export type Query = Readonly<Partial<Record<'candidate' | 'order' | 'show' | 'from' | 'level', string>>>;

/** The address of the same page with some choices changed. */
export function address(query: Query, change: Partial<Record<keyof Query, string | number>>): string {
  const choices = Object.entries({ ...query, ...change }).filter(([, value]) => value !== undefined);
  return `?${new URLSearchParams(choices as [string, string][])}`;
}

export function candidateLink(query: Query, id: number): Markup {
  return html`<a href="${address(query, { candidate: id })}">#${id}</a>`;
}

/** Links of which one is chosen, by their value and label. */
export function choice(
  labels: Readonly<Record<string, string>>,
  chosen: string,
  to: (value: string) => string,
): Markup {
  return html`<span class="choice">${Object.entries(labels).map(
    ([value, label]) => html`<a href="${to(value)}" aria-current="${String(value === chosen)}">${label}</a>`,
  )}</span>`;
}

export function badge(text: string, tone: string): Markup {
  return html`<span class="badge ${tone}">${text}</span>`;
}

/** A column with how to fill it; `false` leaves it out. */
export type Field<Row> = false | (Column & { cell(row: Row): Content | number });

/** The link in the first cell of a row covers the row. */
export function table<Row>(id: string, fields: readonly Field<Row>[], rows: readonly Row[], chosen?: Row): Markup {
  const columns = fields.filter((field) => field !== false);
  const cellsOf = (row: Row): Markup[] =>
    columns.map(({ kind, cell }) => {
      const content = cell(row);
      return html`<td class="${kind}">${typeof content === 'number' ? formatNumber(content) : content}</td>`;
    });
  return html`<div class="table"><table id="${id}">
<thead><tr>${columns.map(({ title, kind }) => html`<th class="${kind}">${title}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr class="${row === chosen && 'chosen'}">${cellsOf(row)}</tr>`)}</tbody>
</table></div>`;
}

/** Names with their values; a name with none is left out. */
export function facts(kind: 'tiles' | 'facts', pairs: Readonly<Record<string, Content>>): Markup {
  return html`<dl class="${kind}">${Object.entries(pairs).map(
    ([name, value]) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`,
  )}</dl>`;
}

export function page(title: string, main: Content, aside?: Content): Markup {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · ramify</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/view.css">
<script type="module" src="/view.js"></script>
</head>
<body><p id="offline" role="status"></p><div id="page"><main>${main}</main>${aside}</div></body>
</html>`;
}
