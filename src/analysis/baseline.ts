import type { Program } from '../lineage/candidate.ts';
import type { Band, Baseline } from '../lineage/run.ts';
import { type Level, statesOf, uniqueCurve } from './trace.ts';

/** Summarises chains, each given as its programs with the start first. */
export function baselineOf(chains: readonly (readonly Program[])[]): Baseline {
  const bandAt = (level: Level): Band =>
    bandOf(chains.map((chain) => uniqueCurve({ states: statesOf(chain, level).states, starts: 1 })));
  return { chains: chains.length, programs: bandAt('program'), skeletons: bandAt('skeleton') };
}

/** The mean and the central 95% of curves, as far as the shortest goes. */
function bandOf(curves: readonly (readonly number[])[]): Band {
  const length = curves.reduce((least, curve) => Math.min(least, curve.length), curves[0]?.length ?? 0);
  const band = { mean: [] as number[], low: [] as number[], high: [] as number[] };
  const counts = new Int32Array(curves.length);
  const outliers = Math.floor(0.025 * curves.length);
  for (let step = 0; step < length; step++) {
    for (let index = 0; index < curves.length; index++) counts[index] = curves[index]![step]!;
    counts.sort();
    band.mean.push(counts.reduce((sum, count) => sum + count, 0) / curves.length);
    band.low.push(counts[outliers]!);
    band.high.push(counts.at(-1 - outliers)!);
  }
  return band;
}
