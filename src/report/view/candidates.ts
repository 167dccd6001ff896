import { html } from 'hono/html';
import { formatNumber, formatScore, plainLine, shorten } from '../format.ts';
import { outcomeOf } from './candidate.ts';
import type { Entry, FollowedRun } from './followed-run.ts';
import { address, candidateLink, choice, type Field, type Markup, type Query, table } from './markup.ts';

const PAGE_SIZE = 25;
const LONGEST_PREVIEW = 160;
const SHOWN = { all: 'All', valid: 'Valid', failed: 'Failed' };

/** One page of a run's candidates. A page is named by its first row, so new candidates do not move it. */
export function candidateList(run: FollowedRun, query: Query, chosen?: Entry): Markup {
  const orders = { ...(run.best && { best: 'Best' }), newest: 'Newest', oldest: 'Oldest' };
  const order = query.order && Object.hasOwn(orders, query.order) ? query.order : Object.keys(orders)[0]!;
  const show = query.show === 'valid' || query.show === 'failed' ? query.show : 'all';
  const ordered = order === 'best' ? run.ranked() : order === 'newest' ? run.entries.toReversed() : run.entries;
  const entries = show === 'all' ? ordered : ordered.filter(({ failure }) => !failure === (show === 'valid'));
  const start = query.from ? Math.max(0, entries.indexOf(run.byId.get(Number(query.from))!)) : 0;
  const rows = entries.slice(start, start + PAGE_SIZE);
  const turn = (label: string, to: number, isPossible: boolean): Markup =>
    isPossible
      ? html`<a href="${address(query, { from: to > 0 ? entries[to]!.id : undefined })}">${label}</a>`
      : html`<span>${label}</span>`;
  const hasMore = start + PAGE_SIZE < entries.length;
  const fields: Field<Entry>[] = [
    { title: 'Id', kind: 'number', cell: ({ id }) => candidateLink(query, id) },
    { title: 'Outcome', cell: outcomeOf },
    !!run.best && { title: 'Score', kind: 'number', cell: ({ score }) => score !== undefined && formatScore(score) },
    { title: 'Operator', cell: ({ operator }) => operator },
    { title: 'Program or failure', kind: 'code', cell: (entry) => previewOf(entry, run) },
  ];
  return html`<section id="list">
<h2>Candidates</h2>
<nav>
${choice(orders, order, (value) => address(query, { order: value, from: undefined }))}
${choice(SHOWN, show, (value) => address(query, { show: value, from: undefined }))}
<span class="range">${rows.length > 0 ? `${formatNumber(start + 1)}–${formatNumber(start + rows.length)} of ${formatNumber(entries.length)}` : 'None'}</span>
<span class="choice">${turn('First', 0, start > 0)}${turn('Previous', start - PAGE_SIZE, start > 0)}${turn('Next', start + PAGE_SIZE, hasMore)}${turn('Last', entries.length - PAGE_SIZE, hasMore)}</span>
</nav>
${table('candidates', fields, rows, chosen)}
</section>`;
}

/** Source files all begin alike, so one is shown from its first line that the parent lacks. */
function previewOf({ text, failure, parents }: Entry, { byId }: FollowedRun): string {
  const inherited = new Set(byId.get(parents[0])?.text?.split('\n'));
  const lines = (failure?.reason ?? text!).split('\n');
  const changed = lines.findIndex((line) => !inherited.has(line));
  const preview = changed > 0 ? `… ${lines.slice(changed).join(' ')}` : lines.join(' ');
  return shorten(plainLine(preview.slice(0, 10 * LONGEST_PREVIEW)), LONGEST_PREVIEW);
}
