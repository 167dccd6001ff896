import type { Viz } from '@viz-js/viz';
import type { Graph } from '../../analysis/graph.ts';

export interface Point {
  readonly x: number;
  readonly y: number;
}

let graphviz: Promise<Viz> | undefined;

/** Places the nodes so that an edge is about 1 long. The time grows with the square of their number. */
export async function layOut({ nodes, edges }: Graph): Promise<Point[]> {
  // A regular polygon is the best layout of so few nodes, and spares loading Graphviz.
  if (nodes <= 4) {
    const angles = Array.from({ length: nodes }, (_, node) => (2 * Math.PI * node) / nodes);
    return angles.map((angle) => ({ x: -Math.cos(angle) / 2, y: -Math.sin(angle) / 2 }));
  }
  graphviz ??= import('@viz-js/viz').then(({ instance }) => instance());
  const names = Array.from({ length: nodes }, (_, node) => node).join(';');
  const links = edges.flatMap(({ from, to }) => (from === to ? [] : `${from}--${to}`)).join(';');
  const source = `strict graph { mode=sgd; maxiter=12; pack=36; splines=none; node [shape=point]; ${names}; ${links} }`;
  const plain = (await graphviz).renderString(source, { engine: 'neato', format: 'plain' });
  return [...plain.matchAll(/^node \d+ (\S+) (\S+)/gm)].map(([, x, y]) => ({ x: Number(x), y: Number(y) }));
}
