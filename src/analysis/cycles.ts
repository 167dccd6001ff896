import { Random } from '../common/random.ts';
import type { Graph } from './graph.ts';

/** The simple cycles of a graph. A self-loop has length 1. */
export interface Cycles {
  readonly count: number;
  readonly byLength: Readonly<Record<string, number>>;
  /** False if there were too many to count: the numbers are then lower bounds. */
  readonly exact: boolean;
  /** Where `exact` is false, the length up to which `byLength` is still exact. */
  readonly exactUpTo?: number;
}

/** Edge visits: about a fifth of a second, and enough for a million cycles. */
const WORK_BUDGET = 20_000_000;
const WORK_PER_EDGE = 50;

/** Each node's neighbours: those of `node` are `targets[offsets[node]]` up to `targets[offsets[node + 1]]`. */
interface Adjacency {
  readonly offsets: Int32Array;
  readonly targets: Int32Array;
}

export function countCycles(graph: Graph, budget = WORK_BUDGET + WORK_PER_EDGE * graph.edges.length): Cycles {
  const { forward, backward } = hubsFirst(graph);
  const { counts, workLeft } = search(forward, backward, graph.nodes, budget);
  counts[1] = graph.edges.filter(({ from, to }) => from === to).length;
  if (workLeft >= 0) return { ...tally(counts), exact: true };

  // A search that was cut off has met mostly long cycles. The short ones say more, so count them in full.
  let exactUpTo = 1;
  for (let work = budget / 2; exactUpTo < graph.nodes; exactUpTo++) {
    const short = search(forward, backward, exactUpTo + 1, work);
    work = short.workLeft - graph.nodes;
    if (work < 0) break;
    counts[exactUpTo + 1] = short.counts[exactUpTo + 1]!;
  }
  return { ...tally(counts), exact: false, exactUpTo };
}

function tally(counts: Int32Array): Pick<Cycles, 'count' | 'byLength'> {
  const byLength: Record<string, number> = {};
  counts.forEach((count, length) => {
    if (count > 0) byLength[length] = count;
  });
  return { count: counts.reduce((sum, count) => sum + count, 0), byLength };
}

/** Drops self-loops and renumbers the nodes, hubs first and the rest shuffled, so that the graph falls apart early. */
function hubsFirst({ nodes, edges }: Graph): { forward: Adjacency; backward: Adjacency } {
  const links = edges.filter(({ from, to }) => from !== to);
  const degrees = new Int32Array(nodes);
  for (const { from, to } of links) {
    degrees[from]!++;
    degrees[to]!++;
  }
  const ranks = new Int32Array(nodes);
  const order = new Random(0).sample([...degrees.keys()], nodes).sort((a, b) => degrees[b]! - degrees[a]!);
  for (const [rank, node] of order.entries()) ranks[node] = rank;
  const tails = links.map(({ from }) => ranks[from]!);
  const heads = links.map(({ to }) => ranks[to]!);
  return { forward: adjacency(nodes, tails, heads), backward: adjacency(nodes, heads, tails) };
}

function adjacency(nodes: number, tails: readonly number[], heads: readonly number[]): Adjacency {
  const offsets = new Int32Array(nodes + 1);
  for (const tail of tails) offsets[tail]!++;
  for (let node = 1; node <= nodes; node++) offsets[node]! += offsets[node - 1]!;
  const targets = new Int32Array(tails.length);
  tails.forEach((tail, link) => {
    targets[--offsets[tail]!] = heads[link]!;
  });
  return { offsets, targets };
}

const FREE = 0;
const ON_PATH = 1;
/** Every way from the node back to the root crosses the current path. */
const BLOCKED = 2;

/**
 * Johnson's algorithm ("Finding All the Elementary Circuits of a Directed Graph") on explicit stacks, for cycles
 * of 2 to `longest` edges. Each cycle is found from its lowest node. `workLeft` is negative if it was cut off.
 */
function search(
  forward: Adjacency,
  backward: Adjacency,
  longest: number,
  budget: number,
): { counts: Int32Array; workLeft: number } {
  const { offsets, targets } = forward;
  const nodes = offsets.length - 1;
  const counts = new Int32Array(longest + 2);
  const reaches = new Int32Array(nodes).fill(-1);
  const stepsToRoot = new Int32Array(nodes);
  const status = new Uint8Array(nodes);
  const queue = new Int32Array(nodes);
  const path = new Int32Array(nodes);
  const nextEdge = new Int32Array(nodes);
  const leadsBack = new Uint8Array(nodes);
  let workLeft = budget;

  /** Marks the higher nodes that can reach the root, and returns the work done. */
  function markReaching(root: number): number {
    let work = 0;
    queue[0] = root;
    stepsToRoot[root] = 0;
    for (let head = 0, size = 1; head < size; head++) {
      const node = queue[head]!;
      if (stepsToRoot[node]! + 1 >= longest) break;
      for (let edge = backward.offsets[node]!; edge < backward.offsets[node + 1]!; edge++, work++) {
        const source = backward.targets[edge]!;
        if (source <= root || reaches[source] === root) continue;
        reaches[source] = root;
        stepsToRoot[source] = stepsToRoot[node]! + 1;
        status[source] = FREE;
        queue[size++] = source;
      }
    }
    return work;
  }

  /** Frees a node and all that were blocked behind it, and returns the work done. */
  function free(first: number): number {
    let work = 0;
    status[first] = FREE;
    queue[0] = first;
    for (let size = 1; size > 0; ) {
      const node = queue[--size]!;
      for (let edge = backward.offsets[node]!; edge < backward.offsets[node + 1]!; edge++, work++) {
        const source = backward.targets[edge]!;
        if (status[source] !== BLOCKED) continue;
        status[source] = FREE;
        queue[size++] = source;
      }
    }
    return work;
  }

  for (let root = 0; root < nodes && workLeft >= 0; root++) {
    workLeft -= markReaching(root);
    path[0] = root;
    nextEdge[0] = offsets[root]!;
    for (let depth = 0; depth >= 0 && --workLeft >= 0; ) {
      const node = path[depth]!;
      if (nextEdge[depth] === offsets[node + 1]) {
        if (depth > 0 && leadsBack[depth]) {
          leadsBack[depth - 1] = 1;
          workLeft -= free(node);
        } else if (depth > 0) status[node] = BLOCKED;
        depth--;
        continue;
      }
      const next = targets[nextEdge[depth]!++]!;
      if (next === root) {
        counts[depth + 1]!++;
        leadsBack[depth] = 1;
      } else if (reaches[next] === root && status[next] === FREE) {
        // A node that is too far from this depth may be near enough from another, so it blocks nothing.
        if (depth + 1 + stepsToRoot[next]! > longest) leadsBack[depth] = 1;
        else {
          path[++depth] = next;
          nextEdge[depth] = offsets[next]!;
          leadsBack[depth] = 0;
          status[next] = ON_PATH;
        }
      }
    }
  }
  return { counts, workLeft };
}
