import type { Graph } from '../../analysis/graph.ts';
import { meanOf } from '../../analysis/statistics.ts';
import { arc, type Disc, loop } from './arrows.ts';
import { COLOURS, draw } from './chart.ts';
import { layOut, type Point } from './layout.ts';

/** More would be neither legible nor quick to lay out. */
const MOST_NODES = 400;
const MOST_EDGES = 1500;
const [WIDTH, HEIGHT] = [460, 380];
const LONGEST_EDGE = 130;
const LARGEST_RADIUS = 22;

/** The first nodes to be discovered and the busiest edges between them. */
export function legiblePart({ nodes, edges }: Graph): Graph {
  const within = edges.filter(({ from, to }) => from < MOST_NODES && to < MOST_NODES);
  return { nodes: Math.min(nodes, MOST_NODES), edges: within.sort((a, b) => b.count - a.count).slice(0, MOST_EDGES) };
}

/** Nodes are sized by visits and coloured by discovery order; edges are as wide as they are busy. */
export async function transitionsFigure(
  graph: Graph,
  visits: readonly number[],
  labels: ReadonlyMap<number, string>,
): Promise<string> {
  const { points, edgeLength } = fit(await layOut(graph));
  const mostVisits = Math.max(...visits.slice(0, graph.nodes));
  const smallest = Math.min(7, Math.max(2.2, edgeLength / 6));
  const largest = Math.min(LARGEST_RADIUS, Math.max(9, edgeLength / 2.8), smallest * Math.sqrt(mostVisits));
  const radiusOf = (node: number): number => Math.max(smallest, largest * Math.sqrt(visits[node]! / mostVisits));
  const discs = points.map((point, node) => ({ ...point, radius: radiusOf(node) }));
  const busiest = Math.max(4, ...graph.edges.map(({ count }) => count));
  const arrows = graph.edges.map(({ from, to, count }) => {
    const width = 0.7 + (2.3 * (count - 1)) / (busiest - 1);
    const head = Math.min(6, 1.2 * smallest) + width;
    return { width, ...(from === to ? loop(discs[from]!, head) : arc(discs[from]!, discs[to]!, head)) };
  });
  const nodes = discs.map(({ x, y, radius }, node) => ({
    x,
    y,
    area: (2 * radius) ** 2,
    order: node + 1,
  }));
  const [x, ink, grey] = [{ field: 'x' }, { value: COLOURS.ink }, { value: COLOURS.faint }];
  const label = {
    x,
    y: { field: 'y' },
    text: { field: 'text' },
    align: { value: 'center' },
    fontWeight: { value: 'bold' },
  } as const;
  return draw({
    width: WIDTH,
    height: HEIGHT,
    data: [
      { name: 'arrows', values: arrows },
      { name: 'nodes', values: nodes },
      { name: 'labels', values: placeLabels(labels, discs) },
    ],
    scales: [{ name: 'order', domain: [1, Math.max(2, graph.nodes)], range: { scheme: 'viridis' }, zero: false }],
    legends: [
      {
        fill: 'order',
        type: 'gradient',
        title: 'Discovery order',
        titleOrient: 'left',
        orient: 'bottom',
        direction: 'horizontal',
        gradientThickness: 8,
        offset: 4,
        values: [1, graph.nodes],
        format: 'd',
      },
    ],
    marks: [
      {
        type: 'path',
        from: { data: 'arrows' },
        encode: { enter: { path: { field: 'line' }, stroke: grey, strokeWidth: { field: 'width' } } },
      },
      { type: 'path', from: { data: 'arrows' }, encode: { enter: { path: { field: 'head' }, fill: grey } } },
      {
        type: 'symbol',
        from: { data: 'nodes' },
        encode: {
          enter: {
            x,
            y: { field: 'y' },
            size: { field: 'area' },
            fill: { scale: 'order', field: 'order' },
            stroke: ink,
            strokeWidth: { value: 0.4 },
          },
        },
      },
      {
        type: 'text',
        from: { data: 'labels' },
        encode: { enter: { ...label, stroke: { value: 'white' }, strokeWidth: { value: 3 } } },
      },
      { type: 'text', from: { data: 'labels' }, encode: { enter: { ...label, fill: ink } } },
    ],
  });
}

/** Puts each label under its node, unless an earlier label is in the way. */
function placeLabels(labels: ReadonlyMap<number, string>, discs: readonly Disc[]): (Point & { text: string })[] {
  const placed: (Point & { text: string })[] = [];
  for (const [node, text] of labels) {
    const disc = discs[node];
    if (!disc) continue;
    const [x, y] = [disc.x, disc.y + disc.radius + 11];
    if (placed.every((other) => Math.abs(other.x - x) > 28 || Math.abs(other.y - y) > 12)) placed.push({ x, y, text });
  }
  return placed;
}

/** Turns a layout to fill the frame, and centres it. */
function fit(layout: readonly Point[]): { points: Point[]; edgeLength: number } {
  const mean = (value: (point: Point) => number): number => meanOf(layout.map(value));
  const centre = { x: mean(({ x }) => x), y: mean(({ y }) => y) };
  const covariance = mean(({ x, y }) => (x - centre.x) * (y - centre.y));
  const angle =
    Math.atan2(
      2 * covariance,
      mean(({ x, y }) => (x - centre.x) ** 2 - (y - centre.y) ** 2),
    ) / 2;
  // Along the diagonal, a long thin graph has the most room.
  const turn = layout.length > 4 ? angle - Math.atan2(HEIGHT, WIDTH) : 0;
  const xs = layout.map(({ x, y }) => x * Math.cos(turn) + y * Math.sin(turn));
  const ys = layout.map(({ x, y }) => y * Math.cos(turn) - x * Math.sin(turn));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const margin = layout.length > 30 ? 30 : 90;
  const edgeLength = Math.min(LONGEST_EDGE, (WIDTH - margin) / (right - left), (HEIGHT - margin) / (bottom - top));
  const points = xs.map((x, node) => ({
    x: WIDTH / 2 + (x - (left + right) / 2) * edgeLength,
    y: HEIGHT / 2 + (ys[node]! - (top + bottom) / 2) * edgeLength,
  }));
  return { points, edgeLength };
}
