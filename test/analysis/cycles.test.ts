import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countCycles } from '../../src/analysis/cycles.ts';

const range = (length) => [...Array(length).keys()];
const graphOf = (nodes, pairs) => ({ nodes, edges: pairs.map(([from, to]) => ({ from, to, count: 1 })) });
const complete = (nodes) =>
  graphOf(
    nodes,
    range(nodes).flatMap((from) => range(nodes).map((to) => [from, to])),
  );

function bruteForce({ nodes, edges }) {
  const byLength = {};
  const extend = (path) => {
    for (const { to } of edges.filter(({ from }) => from === path.at(-1))) {
      if (to === path[0]) byLength[path.length] = (byLength[path.length] ?? 0) + 1;
      else if (to > path[0] && !path.includes(to)) extend([...path, to]);
    }
  };
  for (const node of range(nodes)) extend([node]);
  return byLength;
}

const graphs = fc
  .uniqueArray(fc.tuple(fc.nat(8), fc.nat(8)), { selector: String, maxLength: 45, size: 'max' })
  .map((pairs) => graphOf(9, pairs));

test('agrees with brute force', () => {
  fc.assert(
    fc.property(graphs, (graph) => {
      const { byLength, exact } = countCycles(graph);
      expect({ byLength, exact }).toEqual({ byLength: bruteForce(graph), exact: true });
    }),
    { numRuns: 400 },
  );
});

test('under any budget, counts are exact as far as they claim and lower bounds beyond', () => {
  fc.assert(
    fc.property(graphs, fc.nat(6000), (graph, budget) => {
      const truth = bruteForce(graph);
      const { byLength, exactUpTo = 9 } = countCycles(graph, budget);
      for (let length = 1; length <= 9; length++) {
        if (length <= exactUpTo) expect(byLength[length]).toBe(truth[length]);
        else expect(byLength[length] ?? 0).toBeLessThanOrEqual(truth[length] ?? 0);
      }
    }),
    { numRuns: 400 },
  );
});

test('an explosion is cut off, with its short cycles counted in full', () => {
  expect(countCycles(complete(30))).toMatchObject({ exact: false, byLength: { 1: 30, 2: 435, 3: 8120, 4: 164_430 } });
});

test('a ring and a two-way path of 30,000 nodes are counted exactly', () => {
  const nodes = 30_000;
  const ring = range(nodes).map((node) => [node, (node + 1) % nodes]);
  expect(countCycles(graphOf(nodes, ring))).toEqual({ count: 1, byLength: { [nodes]: 1 }, exact: true });
  const path = ring.slice(0, -1).flatMap((pair) => [pair, pair.toReversed()]);
  expect(countCycles(graphOf(nodes, path))).toMatchObject({ count: nodes - 1, exact: true });
});
