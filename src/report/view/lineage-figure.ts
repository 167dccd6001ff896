import { COLOURS, draw } from '../figures/chart.ts';
import type { Entry } from './followed-run.ts';

const WIDTH = 820;
const [LEAST_HEIGHT, MOST_HEIGHT, ROW_HEIGHT] = [60, 380, 14];
const FAILED = '#c62f24';

/**
 * A tree from left to right, by first parents. `members` are in order of id, which puts parents first.
 * Colour is by rank, as a few wild scores would leave all the rest one colour.
 */
export function lineageFigure(members: readonly Entry[], bestLine: ReadonlySet<Entry>): Promise<string> {
  const nodes = members.map((entry) => ({ entry, depth: 0, rows: 0, top: 0, taken: 0 }));
  const byId = new Map<number | undefined, (typeof nodes)[number]>(nodes.map((node) => [node.entry.id, node]));
  const forest = { depth: -1, rows: 0, top: 0, taken: 0 };
  const parentOf = ({ entry }: (typeof nodes)[number]): typeof forest => byId.get(entry.parents[0]) ?? forest;
  // A leaf takes a row, and any other node those of its children.
  for (const node of nodes.toReversed()) parentOf(node).rows += node.rows ||= 1;
  for (const node of nodes) {
    const parent = parentOf(node);
    [node.depth, node.top] = [parent.depth + 1, parent.top + parent.taken];
    parent.taken += node.rows;
  }
  const height = Math.min(MOST_HEIGHT, Math.max(LEAST_HEIGHT, ROW_HEIGHT * forest.rows));
  const [across, down] = [WIDTH / (1 + Math.max(...nodes.map(({ depth }) => depth))), height / forest.rows];
  const at = ({ depth, top, rows }: typeof forest): [number, number] => [
    across * (depth + 0.5),
    down * (top + rows / 2),
  ];
  const scores = [...new Set(members.flatMap(({ score }) => score ?? []))].sort((a, b) => a - b);
  const edges = nodes
    .filter((node) => parentOf(node) !== forest)
    .map((node) => {
      const [[x, y], [toX, toY], isBest] = [at(parentOf(node)), at(node), bestLine.has(node.entry)];
      const path = `M${x},${y}C${(x + toX) / 2},${y} ${(x + toX) / 2},${toY} ${toX},${toY}`;
      return { path, stroke: isBest ? COLOURS.baseline : '#c3c9d3', width: isBest ? 2.2 : 1 };
    })
    .sort((a, b) => a.width - b.width);
  const points = nodes.map((node) => {
    const [[x, y], { score, failure }] = [at(node), node.entry];
    const rank = score === undefined ? null : (scores.indexOf(score) + 1) / scores.length;
    return { x, y, rank, isFailed: failure !== undefined };
  });
  const diameter = Math.max(7, Math.min(11, across - 2, 1.5 * down));
  return draw({
    width: WIDTH,
    height,
    data: [
      { name: 'edges', values: edges },
      { name: 'points', values: points },
    ],
    scales: [{ name: 'rank', domain: [0, 1], range: { scheme: 'viridis' } }],
    marks: [
      {
        type: 'path',
        from: { data: 'edges' },
        encode: { enter: { path: { field: 'path' }, stroke: { field: 'stroke' }, strokeWidth: { field: 'width' } } },
      },
      {
        type: 'symbol',
        from: { data: 'points' },
        encode: {
          enter: {
            x: { field: 'x' },
            y: { field: 'y' },
            size: { value: diameter ** 2 },
            shape: { signal: "datum.isFailed ? 'cross' : 'circle'" },
            angle: { value: 45 },
            fill: { signal: `datum.isFailed ? '${FAILED}' : datum.rank ? scale('rank', datum.rank) : 'white'` },
            stroke: { value: COLOURS.ink },
            strokeWidth: { value: 0.4 },
          },
        },
      },
    ],
  });
}
