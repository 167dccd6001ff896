import { Random } from '../common/random.ts';
import type { Edge, Graph } from './graph.ts';

/** The simple cycles of a graph. A self-loop has length 1. */
export interface Cycles {
  readonly count: number;
  readonly byLength: Readonly<Record<string, number>>;
  /** False if there were too many to count: the numbers are then lower bounds. */
  readonly exact: boolean;
  /** Where `exact` is false, the length up to which `byLength` is still exact. */
  readonly exactUpTo?: number;
}

/** Edge visits: a few tenths of a second. */
const WORK_BUDGET = 20_000_000;
const WORK_PER_EDGE = 50;

/** Each node's neighbours: those of `node` are `targets[offsets[node]]` up to `targets[offsets[node + 1]]`. */
interface Adjacency {
  readonly offsets: Int32Array;
  readonly targets: Int32Array;
}

export const cycleBudget = ({ edges }: Graph, effort = 1): number =>
  effort * WORK_BUDGET + WORK_PER_EDGE * edges.length;

export function countCycles(graph: Graph, budget = cycleBudget(graph)): Cycles {
  const { forward, backward } = hubsFirst(graph);
  const nodes = forward.offsets.length - 1;
  const { counts, workLeft } = new Search(forward, backward, nodes, budget);
  counts[1] = graph.edges.filter(({ from, to }) => from === to).length;
  if (workLeft >= 0) return { ...tally(counts), exact: true };

  // A search that was cut off has met mostly long cycles. The short ones say more, so count them in full.
  let exactUpTo = 1;
  for (let work = budget / 2; exactUpTo < nodes; exactUpTo++) {
    const short = new Search(forward, backward, exactUpTo + 1, work);
    work = short.workLeft - nodes;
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

/** The edges that are left when nodes with no way out are taken away, again and again: most of a lineage is such. */
function withoutDeadEnds({ nodes, edges }: Graph): Edge[] {
  const links = edges.filter(({ from, to }) => from !== to);
  const { offsets, targets } = adjacency(
    nodes,
    links.map(({ to }) => to),
    links.map(({ from }) => from),
  );
  const waysOut = new Int32Array(nodes);
  for (const { from } of links) waysOut[from]!++;
  const dead: number[] = [];
  for (let node = 0; node < nodes; node++) if (waysOut[node] === 0) dead.push(node);
  for (let node = dead.pop(); node !== undefined; node = dead.pop())
    for (let edge = offsets[node]!; edge < offsets[node + 1]!; edge++)
      if (--waysOut[targets[edge]!]! === 0) dead.push(targets[edge]!);
  return links.filter(({ to }) => waysOut[to]! > 0);
}

/** Renumbers the nodes that may be on a longer cycle, hubs first and the rest shuffled, so that the graph falls apart early. */
function hubsFirst(graph: Graph): { forward: Adjacency; backward: Adjacency } {
  const links = withoutDeadEnds(graph);
  const degrees = new Int32Array(graph.nodes);
  const linked: number[] = [];
  for (const { from, to } of links) {
    if (degrees[from]!++ === 0) linked.push(from);
    if (degrees[to]!++ === 0) linked.push(to);
  }
  const nodes = linked.length;
  const ranks = new Int32Array(graph.nodes);
  const order = new Random(0).sample(linked, nodes).sort((a, b) => degrees[b]! - degrees[a]!);
  for (let rank = 0; rank < nodes; rank++) ranks[order[rank]!] = rank;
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
/** The node cannot reach the root at all. */
const OUTSIDE = 3;

/**
 * Johnson's algorithm ("Finding All the Elementary Circuits of a Directed Graph") on explicit stacks, for cycles
 * of 2 to `longest` edges. Each cycle is found from its lowest node.
 */
class Search {
  /** By length. */
  readonly counts: Int32Array;
  /** Negative if the search was cut off. */
  workLeft = 0;
  readonly #forward: Adjacency;
  readonly #backward: Adjacency;
  readonly #longest: number;
  readonly #status: Uint8Array;
  readonly #stepsToRoot: Int32Array;
  /** Whether a blocked node has an edge to this one. */
  readonly #isAwaited: Uint8Array;
  /** For each node of the path: the node, its next edge, and the cycles found before it was entered. */
  readonly #stack: Int32Array;
  readonly #toFree: Int32Array;

  constructor(forward: Adjacency, backward: Adjacency, longest: number, budget: number) {
    const nodes = forward.offsets.length - 1;
    this.counts = new Int32Array(longest + 2);
    // A fraction here would be allocated anew at each step.
    this.workLeft = Math.min(budget, 2 ** 30) | 0;
    this.#forward = forward;
    this.#backward = backward;
    this.#longest = longest;
    this.#status = new Uint8Array(nodes).fill(OUTSIDE);
    this.#stepsToRoot = new Int32Array(nodes);
    this.#isAwaited = new Uint8Array(nodes);
    this.#stack = new Int32Array(3 * nodes);
    this.#toFree = new Int32Array(nodes);
    for (let root = 0; root < nodes && this.workLeft >= 0; root++) {
      const region = this.#open(root);
      this.#walk(root);
      for (const node of region) this.#status[node] = OUTSIDE;
    }
  }

  /** Frees the root and the higher nodes that can reach it, and returns them. */
  #open(root: number): number[] {
    const { offsets, targets } = this.#backward;
    const region = [root];
    this.#status[root] = FREE;
    this.#stepsToRoot[root] = 0;
    for (let next = 0; next < region.length; next++) {
      const node = region[next]!;
      const steps = this.#stepsToRoot[node]! + 1;
      if (steps >= this.#longest) break;
      this.workLeft -= offsets[node + 1]! - offsets[node]!;
      for (let edge = offsets[node]!; edge < offsets[node + 1]!; edge++) {
        const source = targets[edge]!;
        if (source < root || this.#status[source] === FREE) continue;
        this.#status[source] = FREE;
        this.#stepsToRoot[source] = steps;
        region.push(source);
      }
    }
    return region;
  }

  #walk(root: number): void {
    const { offsets, targets } = this.#forward;
    const status = this.#status;
    const stack = this.#stack;
    let depth = 0;
    let node = root;
    let edge = offsets[root]!;
    let waysBack = 0;
    while (this.workLeft >= 0) {
      const end = offsets[node + 1]!;
      while (edge < end && status[targets[edge]!] !== FREE) edge++;
      if (edge < end) {
        const next = targets[edge++]!;
        if (next === root) this.counts[depth + 1]!++;
        // A node that is too far from this depth may be near enough from another, so it must block nothing.
        if (next === root || depth + this.#stepsToRoot[next]! >= this.#longest) {
          waysBack++;
          continue;
        }
        stack[3 * depth] = node;
        stack[3 * depth + 1] = edge;
        stack[3 * depth + 2] = waysBack;
        depth++;
        node = next;
        edge = offsets[next]!;
        status[next] = ON_PATH;
        continue;
      }
      this.workLeft -= end - offsets[node]! + 1;
      if (--depth < 0) return;
      if (waysBack === stack[3 * depth + 2]) this.#block(node);
      else if (this.#isAwaited[node]) this.#free(node);
      else status[node] = FREE;
      node = stack[3 * depth]!;
      edge = stack[3 * depth + 1]!;
    }
  }

  #block(node: number): void {
    const { offsets, targets } = this.#forward;
    this.#status[node] = BLOCKED;
    for (let edge = offsets[node]!; edge < offsets[node + 1]!; edge++) this.#isAwaited[targets[edge]!] = 1;
  }

  /** Frees a node and all that were blocked behind it. */
  #free(first: number): void {
    const { offsets, targets } = this.#backward;
    const status = this.#status;
    const toFree = this.#toFree;
    status[first] = FREE;
    toFree[0] = first;
    for (let size = 1; size > 0; ) {
      const node = toFree[--size]!;
      const end = offsets[node + 1]!;
      this.#isAwaited[node] = 0;
      this.workLeft -= end - offsets[node]!;
      for (let edge = offsets[node]!; edge < end; edge++) {
        const source = targets[edge]!;
        if (status[source] !== BLOCKED) continue;
        status[source] = FREE;
        if (this.#isAwaited[source]) toFree[size++] = source;
      }
    }
  }
}
