import { diffWordsWithSpace, structuredPatch } from 'diff';
import { html } from 'hono/html';
import type { Markup } from './markup.ts';

/** Milliseconds. A diff takes quadratic time where two long programs have little in common. */
const timeout = 200;
const TOO_DIFFERENT = html`<p class="note">It differs too much for a diff.</p>`;

/** What changed: word by word in a program of one line, else line by line. */
export function difference(before: string, after: string): Markup {
  const [old, fresh] = [before.trimEnd(), after.trimEnd()];
  if (old === fresh) return html`<p class="note">The text is the same.</p>`;
  return (old + fresh).includes('\n') ? byLine(old, fresh) : byWord(old, fresh);
}

function byWord(before: string, after: string): Markup {
  const parts = diffWordsWithSpace(before, after, { timeout });
  if (!parts) return TOO_DIFFERENT;
  const old = parts.map(({ value, added, removed }) => (removed ? html`<del>${value}</del>` : !added && value));
  const fresh = parts.map(({ value, added, removed }) => (added ? html`<ins>${value}</ins>` : !removed && value));
  return html`<pre class="diff"><span><i>was </i>${old}</span><span><i>now </i>${fresh}</span></pre>`;
}

function byLine(before: string, after: string): Markup {
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', {
    context: 3,
    stripTrailingCr: true,
    timeout,
  });
  const shown = (line: string): Markup => {
    if (line.startsWith('+')) return html`<ins>${line}</ins>`;
    return line.startsWith('-') ? html`<del>${line}</del>` : html`<span>${line}</span>`;
  };
  const hunks = patch?.hunks.map(({ newStart, lines }) => html`<i>Line ${newStart}</i>${lines.map(shown)}`);
  return hunks ? html`<pre class="diff">${hunks}</pre>` : TOO_DIFFERENT;
}
