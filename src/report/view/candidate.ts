import { html } from 'hono/html';
import { dollars } from '../../common/dollars.ts';
import type { Failure } from '../../lineage/candidate.ts';
import type { StoredEvent } from '../../store/events.ts';
import type { Store } from '../../store/store.ts';
import { counted, formatNumber, formatScore } from '../format.ts';
import { difference } from './difference.ts';
import type { Entry, FollowedRun } from './followed-run.ts';
import { address, badge, type Content, candidateLink, facts, type Markup, type Query } from './markup.ts';

const MOST_CHILDREN = 20;
const LONGEST_TEXT = 200_000;

/** How a candidate failed, or what is new in it. */
export function outcomeOf({ id, failure, first, operator }: Entry): Markup {
  if (failure) return badge(failure.kind, 'failed');
  if (first!.program !== id) return badge(`repeat of #${first!.program}`, 'stopped');
  if (operator === 'start') return badge('start', 'plain');
  return first!.skeleton === id ? badge('new skeleton', 'complete') : badge('new program', 'plain');
}

/** All that is on record of one candidate. */
export function candidatePanel(run: FollowedRun, entry: Entry, store: Store, query: Query): Markup {
  const { id, parents, text, refined, candidate, score, failure } = entry;
  const parent = run.byId.get(parents[0]);
  const children = run.entries.filter((other) => other.parents.includes(id)).map((child) => child.id);
  const links = (ids: readonly number[]): Content =>
    ids.length > 0 && [
      ids.slice(0, MOST_CHILDREN).map((other) => [candidateLink(query, other), ' ']),
      ids.length > MOST_CHILDREN && `and ${formatNumber(ids.length - MOST_CHILDREN)} more`,
    ];
  const calls = run.calls.get(entry.request) ?? [];
  return html`<aside data-candidate="${id}" class="${query.candidate && 'opened'}">
<a class="close" href="${address(query, { candidate: undefined })}">Close</a>
<h2>Candidate #${id} ${outcomeOf(entry)} ${entry === run.best && badge('best', 'unfinished')}</h2>
${facts('facts', {
  Score: score !== undefined && formatScore(score),
  "Model's estimate": candidate?.estimate !== undefined && formatScore(candidate.estimate),
  Operator: entry.operator,
  Model: entry.model,
  Generation: entry.generation?.toString(),
  Island: entry.island?.toString(),
  'Imported as': candidate?.origin?.id,
  Parents: links(parents),
  Children: links(children),
})}
${failure && reasonOf('Failed', failure)}
${parent && text !== null && html`<h3>Change from ${candidateLink(query, parent.id)}</h3>${difference(parent.refined ?? parent.text ?? '', text)}`}
${text !== null && html`<h3>Program</h3>${block(text)}`}
${refined && refined !== text && html`<h3>As it was scored</h3>${block(refined)}`}
${evaluatorOutput(run, entry, store)}
${calls.map((call, index) => html`<section class="call"><h3>Call ${index + 1} of ${calls.length}</h3>${exchange(run, call, store)}</section>`)}
</aside>`;
}

function evaluatorOutput(run: FollowedRun, { source, candidate }: Entry, store: Store): Content {
  const event = run.evaluations.get(source);
  const { metrics = {}, artifacts = {} } = (event ? store.detailOf(event) : candidate?.evaluation) ?? {};
  const values = Object.entries(metrics).map(([name, value]) => [
    name,
    typeof value === 'number' && !Number.isInteger(value) ? formatScore(value) : String(value),
  ]);
  const texts = Object.entries(artifacts).map(([name, text]) => html`<h4>${name}</h4>${block(text)}`);
  return (
    values.length + texts.length > 0 &&
    html`<section class="evaluation"><h3>Evaluator</h3>${facts('facts', Object.fromEntries(values))}${texts}</section>`
  );
}

function exchange(run: FollowedRun, call: StoredEvent<'call'>, store: Store): Markup {
  const { request, attempt, version, tokens, cost, seconds } = call.body;
  const { prompt, reply } = store.detailOf(call);
  const rejection = run.rejections.get(request)?.find((other) => other.attempt === attempt);
  const usage = `${counted(tokens.input, 'token')} in, ${formatNumber(tokens.output)} out`;
  return html`<p class="note">${version} · ${usage} · ${formatNumber(seconds)} s${cost ? ` · ${dollars(cost)}` : ''}</p>
${prompt.system && html`<h4>System prompt</h4>${block(prompt.system)}`}
<h4>Prompt</h4>${block(prompt.text)}
<h4>Reply</h4>${block(reply)}
${rejection && reasonOf('Rejected', rejection)}`;
}

function reasonOf(verdict: string, { kind, reason }: Pick<Failure, 'kind' | 'reason'>): Markup {
  return html`<div class="reason"><b>${verdict}: ${kind}</b>${block(reason)}</div>`;
}

function block(text: string): Markup {
  const rest = text.length - LONGEST_TEXT;
  // A parser drops the line break that opens a <pre>, so the text's own must not come first.
  return html`<pre>${'\n'}${text.slice(0, LONGEST_TEXT)}${rest > 0 && html`<i> and ${counted(rest, 'more character')}</i>`}</pre>`;
}
