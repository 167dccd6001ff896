import { basename, resolve } from 'node:path';
import { html } from 'hono/html';
import { dollars } from '../../common/dollars.ts';
import { groupBy } from '../../common/group-by.ts';
import { cellOf } from '../../lineage/study.ts';
import { counted, formatNumber, formatScore, shorten, spread } from '../format.ts';
import { candidatePanel } from './candidate.ts';
import { candidateList } from './candidates.ts';
import type { FollowedRun } from './followed-run.ts';
import type { Follower } from './follower.ts';
import { graphSection } from './graph.ts';
import { badge, type Content, type Field, facts, type Markup, page, type Query, table } from './markup.ts';
import { progressFigures } from './progress.ts';

type Runs = readonly FollowedRun[];

const LONGEST_SETTING = 160;

/** The one run, a study's cells, or else the runs. */
export async function homePage(follower: Follower, query: Query): Promise<Markup> {
  const { runs } = follower;
  if (runs.length === 0) return messagePage(follower, 'The run has not begun yet.');
  if (runs.length === 1) return runPage(follower, runs[0]!, query);
  const cells = cellsOf(runs);
  const name = folderName(follower);
  if (cells.size === 0) return groupPage(name, [], runs, runsTable(runs));
  const fields: Field<Runs>[] = [{ title: 'Cell', cell: ([run]) => cellLink(run!) }, ...measureFields(runs)];
  const list = html`<h2>Cells</h2><p class="note">The median of a cell's runs, with their range. Failures, calls and cost are totals.</p>
${table('cells', fields, [...cells.values()])}`;
  return groupPage(name, [], runs, list);
}

export async function cellPage(follower: Follower, index: number): Promise<Markup | undefined> {
  const runs = cellsOf(follower.runs).get(index);
  return runs && groupPage(cellOf(runs[0]!.header)!.label, [homeLink(follower)], runs, runsTable(runs));
}

export async function runPage(follower: Follower, run: FollowedRun, query: Query): Promise<Markup> {
  const isAlone = follower.runs.length === 1;
  const title = isAlone ? folderName(follower) : runName(run);
  const trail = isAlone ? [] : [homeLink(follower), ...(cellOf(run.header) ? [cellLink(run)] : [])];
  const chosen = run.byId.get(Number(query.candidate)) ?? run.best ?? run.entries[0];
  const [figures, graph] = [await progressFigures([run]), await graphSection(run, query, chosen)];
  return page(
    title,
    [heading(title, trail, [run]), figures, graph, candidateList(run, query, chosen)],
    chosen && candidatePanel(run, chosen, follower.store, query),
  );
}

export function messagePage(follower: Follower, message: string): Markup {
  return page(folderName(follower), html`<h1>${homeLink(follower)}</h1><p class="lead">${message}</p>`);
}

async function groupPage(title: string, trail: readonly Markup[], runs: Runs, list: Markup): Promise<Markup> {
  return page(title, [heading(title, trail, runs), await progressFigures(runs), html`<section>${list}</section>`]);
}

function heading(title: string, trail: readonly Markup[], runs: Runs): Markup {
  const [run, isOne] = [runs[0]!, runs.length === 1];
  const settingsOf = ({ header }: FollowedRun): Record<string, unknown> => ({
    command: header.command,
    language: header.language.name,
    ...header.settings,
    seed: header.seed,
  });
  const all = runs.map(settingsOf);
  const shared = Object.entries(all[0]!)
    .filter(([name, value]) => typeof value !== 'object' && all.every((other) => other[name] === value))
    .map(([name, value]) => html`<span><i>${name}</i> ${shorten(String(value), LONGEST_SETTING)}</span>`);
  const scores = bestScores(runs);
  const unique = (level: 'program' | 'skeleton'): string => spread(runs.map((each) => each.unique(level)));
  const calls = total(runs, ({ spent }) => spent.calls);
  const tokens = total(runs, ({ spent }) => spent.tokens);
  return html`<header>
<nav>${trail.map((link) => html`${link} / `)}</nav>
<h1>${title} ${statusOf(runs)}</h1>
<p class="settings">${shared}</p>
<p class="ending">${isOne && run.ending.reason}</p>
${facts('tiles', {
  'Best score': scores.length > 0 && formatScore(Math.max(...scores)),
  Steps: formatNumber(total(runs, ({ steps }) => steps)),
  'Unique programs': unique('program'),
  'Unique skeletons': unique('skeleton'),
  Failures: formatNumber(total(runs, ({ failures }) => failures)),
  Calls: calls > 0 && formatNumber(calls),
  Tokens: tokens > 0 && formatNumber(tokens),
  Cost: isPaidFor(runs) && costOf(runs),
})}
</header>`;
}

function runsTable(runs: Runs): Markup {
  const fields: Field<Runs>[] = [
    { title: 'Run', cell: ([run]) => html`<a href="/runs/${run!.header.id}">${runName(run!)}</a>` },
    { title: 'Seed', kind: 'number', cell: ([run]) => String(run!.header.seed) },
    ...measureFields(runs),
  ];
  const rows = runs.map((run) => [run]);
  return html`<h2>Runs</h2>${table('runs', fields, rows)}`;
}

/** The columns that cells and runs have in common. */
function measureFields(all: Runs): Field<Runs>[] {
  const column = (title: string, cell: (runs: Runs) => Content | number): Field<Runs> => ({
    title,
    kind: 'number',
    cell,
  });
  return [
    { title: 'Status', cell: statusOf },
    bestScores(all).length > 0 &&
      column('Best score', (runs) => bestScores(runs).length > 0 && spread(bestScores(runs), formatScore)),
    column('Steps', (runs) => spread(runs.map(({ steps }) => steps))),
    column('Programs', (runs) => spread(runs.map((run) => run.unique('program')))),
    column('Skeletons', (runs) => spread(runs.map((run) => run.unique('skeleton')))),
    column('Failures', (runs) => total(runs, ({ failures }) => failures)),
    isPaidFor(all) && column('Calls', (runs) => total(runs, ({ spent }) => spent.calls)),
    isPaidFor(all) && column('Cost', costOf),
  ];
}

function statusOf(runs: Runs): Content {
  const statuses = runs.map(({ ending }) => ending.status);
  return [...new Set(statuses)].sort().map((status) => {
    const count = statuses.filter((other) => other === status).length;
    return [badge(runs.length > 1 ? `${counted(count, 'run')} ${status}` : status, status), ' '];
  });
}

/** By the index of the cell. */
function cellsOf(runs: Runs): Map<number, FollowedRun[]> {
  const inCells = runs.filter(({ header }) => cellOf(header));
  return groupBy(inCells, ({ header }) => cellOf(header)!.index);
}

function cellLink({ header }: FollowedRun): Markup {
  const { index, label } = cellOf(header)!;
  return html`<a href="/cells/${index}">${label}</a>`;
}

function runName({ header }: FollowedRun): string {
  return typeof header.settings.input === 'string' ? header.settings.input : `Run ${header.id}`;
}

function costOf(runs: Runs): string {
  return dollars(runs.every(({ spent }) => spent.isPriced) ? total(runs, ({ spent }) => spent.cost) : null);
}

const folderName = ({ folder }: Follower): string => basename(resolve(folder));
const homeLink = (follower: Follower): Markup => html`<a href="/">${folderName(follower)}</a>`;
const bestScores = (runs: Runs): number[] => runs.flatMap(({ best }) => best?.score ?? []);
const isPaidFor = (runs: Runs): boolean => runs.some(({ spent }) => spent.calls > 0 || spent.cost > 0);
const total = (runs: Runs, count: (run: FollowedRun) => number): number =>
  runs.reduce((sum, run) => sum + count(run), 0);
