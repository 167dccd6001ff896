import { html, raw } from 'hono/html';
import { transitionGraph } from '../../analysis/graph.ts';
import { type Level, traceOf } from '../../analysis/trace.ts';
import { legiblePart, transitionsFigure } from '../figures/transitions.ts';
import { counted, formatNumber, formatScore } from '../format.ts';
import { paced } from './drawings.ts';
import type { Entry, FollowedRun } from './followed-run.ts';
import { lineageFigure } from './lineage-figure.ts';
import { address, type Content, choice, type Query } from './markup.ts';

interface Drawn {
  readonly svg: string;
  readonly caption: string;
  /** The candidate behind each of the figure's symbols, in their order. */
  readonly nodes: readonly { readonly id: number; readonly title: string }[];
}

const MOST_MEMBERS = 250;
const MOST_ANCESTORS = 50;
const LEVEL_LABELS = { program: 'Programs', skeleton: 'Skeletons' };

const DRAW = {
  program: paced(([run]) => transitionsOf(run!, 'program')),
  skeleton: paced(([run]) => transitionsOf(run!, 'skeleton')),
  lineage: paced(([run]) => lineageOf(run!)),
};

/** A chain's transition graph or a search's lineage, with a link on each node. */
export async function graphSection(run: FollowedRun, query: Query, chosen?: Entry): Promise<Content> {
  if (run.unique('program') === 0) return false;
  const { isChain } = run.header;
  const level = query.level === 'skeleton' ? 'skeleton' : 'program';
  const { svg, caption, nodes } = await DRAW[isChain ? level : 'lineage']([run]);
  const marked = isChain ? chosen?.first?.[level] : chosen?.id;
  let count = 0;
  const link = (symbol: string): string => {
    const { id, title } = nodes[count++]!;
    return `${html`<a href="${address(query, { candidate: id })}" tabindex="-1" aria-current="${String(id === marked)}"><title>${title}</title>${raw(symbol)}</a>`}`;
  };
  const linked = svg.replace(/<g class="mark-symbol role-mark.*?<\/g>/, (marks) =>
    marks.replace(/<path .*?\/>/g, link),
  );
  return html`<section id="graph">
<h2>${isChain ? 'Transitions' : 'Lineage'}</h2>
${isChain && html`<nav>${choice(LEVEL_LABELS, level, (value) => address(query, { level: value }))}</nav>`}
<figure>${raw(linked)}<figcaption>${caption}</figcaption></figure>
</section>`;
}

async function transitionsOf({ entries }: FollowedRun, level: Level): Promise<Drawn> {
  const candidates = entries.map(({ candidate }) => candidate).filter((candidate) => candidate !== undefined);
  const trace = traceOf(candidates, level);
  const whole = transitionGraph(trace);
  const graph = legiblePart(whole);
  const cut = graph.nodes < whole.nodes ? `The first ${graph.nodes} of ` : '';
  return {
    svg: await transitionsFigure(graph, trace.visits, new Map()),
    caption: `${cut}${counted(whole.nodes, level)}, sized by visits. A node opens the first visit.`,
    nodes: trace.firsts.slice(0, graph.nodes).map((position, state) => {
      const { id } = candidates[position]!;
      return { id, title: `#${id}: ${counted(trace.visits[state]!, 'visit')}` };
    }),
  };
}

async function lineageOf({ entries, byId, best }: FollowedRun): Promise<Drawn> {
  const isWhole = entries.length <= MOST_MEMBERS;
  const line = new Set<Entry>();
  let ancestor = best ?? entries.at(-1);
  for (; ancestor && line.size < (isWhole ? MOST_MEMBERS : MOST_ANCESTORS); ancestor = byId.get(ancestor.parents[0])) {
    line.add(ancestor);
  }
  const members = (isWhole ? entries : familyOf(line, entries)).toSorted((a, b) => a.id - b.id);
  const part = isWhole
    ? 'Each candidate hangs from its first parent.'
    : `${members.length} of ${formatNumber(entries.length)} candidates: the nearest ancestors of the ${best ? 'best' : 'newest'}, and some of their children.`;
  const colours = best
    ? ' Yellow scores highest, purple lowest, and white has no score. The orange line leads to the best.'
    : '';
  return {
    svg: await lineageFigure(members, best ? line : new Set()),
    caption: `${part}${colours} A red cross is a failure.`,
    nodes: members.map(({ id, score, failure }) => ({
      id,
      title: `#${id} ${failure?.kind ?? (score === undefined ? '' : formatScore(score))}`,
    })),
  };
}

/** A line of descent, with as many children of each member as there is room for. */
function familyOf(line: ReadonlySet<Entry>, entries: readonly Entry[]): Entry[] {
  const share = Math.min(12, Math.floor(MOST_MEMBERS / line.size) - 1);
  const room = new Map<number | undefined, number>([...line].map(({ id }) => [id, share]));
  return entries.filter((entry) => {
    const left = room.get(entry.parents[0]);
    return line.has(entry) || (left && room.set(entry.parents[0], left - 1));
  });
}
