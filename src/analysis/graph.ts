import type { Trace } from './trace.ts';

export interface Edge {
  readonly from: number;
  readonly to: number;
  /** How many mutations took this edge. */
  readonly count: number;
}

/** States, numbered from 0, and the distinct transitions between them. */
export interface Graph {
  readonly nodes: number;
  readonly edges: readonly Edge[];
}

export function transitionGraph({ states, parents, firsts }: Trace): Graph {
  const nodes = firsts.length;
  const edges = new Map<number, { from: number; to: number; count: number }>();
  states.forEach((to, position) => {
    const parent = parents[position]!;
    if (parent < 0) return;
    const from = states[parent]!;
    const edge = edges.get(from * nodes + to);
    if (edge) edge.count++;
    else edges.set(from * nodes + to, { from, to, count: 1 });
  });
  return { nodes, edges: [...edges.values()] };
}

/** The entropy of the nodes' shares of all weighted degree, over the number of nodes. */
export function degreeEntropy({ nodes, edges }: Graph): number {
  const degrees = new Array<number>(nodes).fill(0);
  for (const { from, to, count } of edges) {
    degrees[from]! += count;
    degrees[to]! += count;
  }
  return entropy(degrees) / Math.max(1, nodes);
}

/** The mean over nodes of the entropy of their outgoing transitions. */
export function successorEntropy({ nodes, edges }: Graph): number {
  const outgoing = Array.from({ length: nodes }, (): number[] => []);
  for (const { from, count } of edges) outgoing[from]!.push(count);
  return outgoing.reduce((sum, counts) => sum + entropy(counts), 0) / Math.max(1, nodes);
}

function entropy(counts: readonly number[]): number {
  const total = counts.reduce((sum, count) => sum + count, 0);
  return counts.reduce((bits, count) => (count > 0 ? bits + (count / total) * Math.log2(total / count) : bits), 0);
}
