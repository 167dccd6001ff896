import type { Language } from '../language/language.ts';
import type { Run } from '../lineage/run.ts';
import { type Attractor, attractorOf } from './attractor.ts';
import { type Cycles, countCycles, cycleBudget } from './cycles.ts';
import { Distances, type Sampling } from './distance.ts';
import { degreeEntropy, type Graph, successorEntropy, transitionGraph } from './graph.ts';
import { type Level, stepAt, type Trace, traceOf } from './trace.ts';

export interface GraphMeasures {
  readonly nodes: number;
  readonly edges: number;
  readonly cycles: Cycles;
  readonly degreeEntropy: number;
  readonly successorEntropy: number;
}

/** Rates are shares of the steps, and 0 where there are none. */
export interface Novelty {
  /** Steps that landed on a state seen before. */
  readonly revisitRate: number;
  /** Steps that left the parent's state as it was. */
  readonly unchangedRate: number;
  /** Steps that undid the change before them. */
  readonly undoRate: number;
  /** The last step that found a new state; 0 if none did. */
  readonly lastNewStep: number;
  /** Null where there is none, and for every lineage that is no chain. */
  readonly attractor: Attractor | null;
}

/** Ever larger programs are all new without being varied. Sizes are in tokens. */
export interface Growth {
  /** The size of the largest start, or of the first program where there is no start. */
  readonly startSize: number;
  readonly largestSize: number;
  /** The share of new skeletons that were larger than their parent. */
  readonly newShapesLarger: number;
}

/** How far a lineage explored, by the measures of "Mutation Without Variation". Plain data, ready for JSON. */
export interface Measures {
  /** Candidates other than starts. */
  readonly steps: number;
  readonly uniquePrograms: number;
  readonly uniqueSkeletons: number;
  readonly meanStepDistance: number;
  readonly meanPairDistance: number;
  /** Names the means that are estimates. It is absent where both are exact. */
  readonly sampled?: { readonly meanStepDistance?: Sampling; readonly meanPairDistance?: Sampling };
  readonly graphs: Readonly<Record<Level, GraphMeasures>>;
  readonly novelty: Readonly<Record<Level, Novelty>>;
  readonly growth: Growth;
}

/** Distances and cycles are the point of a chain, but a side note to a search, which gets this share of their budgets. */
const SEARCH_EFFORT = 0.025;

export const effortFor = (isChain: boolean): number => (isChain ? 1 : SEARCH_EFFORT);

export function measure({ candidates, isChain }: Pick<Run, 'candidates' | 'isChain'>, language: Language): Measures {
  const programs = traceOf(candidates, 'program');
  const skeletons = traceOf(candidates, 'skeleton');
  const graph = transitionGraph(programs);
  const effort = effortFor(isChain);
  const distances = new Distances(programs, language, effort);
  const step = distances.meanStep(graph);
  const pair = distances.meanPair();
  const sampled = {
    ...(step.sampling && { meanStepDistance: step.sampling }),
    ...(pair.sampling && { meanPairDistance: pair.sampling }),
  };
  return {
    steps: programs.steps,
    uniquePrograms: programs.firsts.length,
    uniqueSkeletons: skeletons.firsts.length,
    meanStepDistance: step.value,
    meanPairDistance: pair.value,
    ...((step.sampling || pair.sampling) && { sampled }),
    graphs: { program: measureGraph(graph, effort), skeleton: measureGraph(transitionGraph(skeletons), effort) },
    novelty: { program: noveltyOf(programs, isChain), skeleton: noveltyOf(skeletons, isChain) },
    growth: growthOf(skeletons),
  };
}

function measureGraph(graph: Graph, effort: number): GraphMeasures {
  return {
    nodes: graph.nodes,
    edges: graph.edges.length,
    cycles: countCycles(graph, cycleBudget(graph, effort)),
    degreeEntropy: degreeEntropy(graph),
    successorEntropy: successorEntropy(graph),
  };
}

function noveltyOf(trace: Trace, isChain: boolean): Novelty {
  const { states, firsts, parents, starts, steps, level } = trace;
  const rateOf = (holds: (state: number, position: number) => boolean): number =>
    states.filter((state, position) => position >= starts && holds(state, position)).length / Math.max(1, steps);
  const isUnchanged = (state: number, position: number): boolean => state === states[parents[position]!];
  return {
    revisitRate: rateOf((state, position) => firsts[state] !== position),
    unchangedRate: rateOf(isUnchanged),
    undoRate: rateOf((state, position) => !isUnchanged(state, position) && isUnchanged(state, parents[position]!)),
    lastNewStep: stepAt(trace, firsts.at(-1) ?? -1),
    attractor: isChain ? attractorOf(states, level) : null,
  };
}

function growthOf({ programs, parents, firsts, starts }: Trace): Growth {
  const largestOf = (count: number): number =>
    programs.slice(0, count).reduce((most, { size }) => Math.max(most, size), 0);
  const found = firsts.filter((position) => parents[position]! >= 0);
  const larger = found.filter((position) => programs[position]!.size > programs[parents[position]!]!.size);
  return {
    startSize: largestOf(Math.max(1, starts)),
    largestSize: largestOf(programs.length),
    newShapesLarger: larger.length / Math.max(1, found.length),
  };
}
