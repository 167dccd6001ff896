// The measures of gridworld chains, from their texts, by the built library. Usage: with-ramify.ts CHAINS_AS_JSON
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { countCycles } from '../../../src/analysis/cycles.ts';
import { transitionGraph } from '../../../src/analysis/graph.ts';
import type { GraphMeasures } from '../../../src/analysis/measures.ts';
import { LEVELS, traceOf } from '../../../src/analysis/trace.ts';
import { packagePath } from '../../../src/common/package.ts';
import type * as Library from '../../../src/index.ts';

const { loadLanguage, measure }: typeof Library = await import(pathToFileURL(packagePath('dist', 'index.js')).href);
const { chains }: { chains: string[][] } = JSON.parse(readFileSync(process.argv[2]!, 'utf8'));
const language = await loadLanguage('gridworld');

function valuesOf({ nodes, edges, cycles, degreeEntropy, successorEntropy }: GraphMeasures): number[] {
  return [nodes, edges, cycles.count, degreeEntropy, successorEntropy];
}

function candidatesOf(texts: readonly string[]): Library.Candidate[] {
  return texts.map((text, id) => {
    const program = language.parse(text);
    if (!program.ok) throw new Error(program.reason);
    return { id, parents: id > 0 ? [id - 1] : [], operator: id > 0 ? 'given' : 'start', program: program.value };
  });
}

async function timed<T>(work: () => T): Promise<[result: Awaited<T>, seconds: number]> {
  const start = performance.now();
  return [await work(), (performance.now() - start) / 1000];
}

const [values, seconds] = await timed(async () => {
  const all: number[][] = [];
  for (const texts of chains) {
    const run = { candidates: candidatesOf(texts), isChain: true, language: language.spec };
    const { meanStepDistance, meanPairDistance, graphs } = await measure(run);
    all.push([meanStepDistance, meanPairDistance, ...valuesOf(graphs.program), ...valuesOf(graphs.skeleton)]);
  }
  return all;
});

// The library does not export this step. The source's copy of it has not run yet, so this is a cold start.
const graphs = chains.flatMap((texts) => LEVELS.map((level) => transitionGraph(traceOf(candidatesOf(texts), level))));
const [, cycleSeconds] = await timed(() => graphs.map((graph) => countCycles(graph)));
console.log(JSON.stringify({ seconds, cycleSeconds, values }));
