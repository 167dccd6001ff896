import { LEVELS, type Level, traceOf, uniqueCurve } from '../../analysis/trace.ts';
import type { Band } from '../../lineage/run.ts';
import { curvesFigure } from '../figures/curves.ts';
import { counted } from '../format.ts';
import { bandOf, type MeasuredRun, nameOf } from '../measured-run.ts';
import type { Figure, Section } from '../section.ts';

/** The curves of runs that each took a step. */
export async function noveltySection(runs: readonly MeasuredRun[]): Promise<Section> {
  const figures: Figure[] = [];
  for (const level of LEVELS) {
    const curves = runs.map((measured) => ({
      name: runs.length > 1 ? nameOf(measured) : 'This run',
      counts: uniqueCurve(traceOf(measured.run.candidates, level)),
    }));
    const band = sharedBand(runs, level);
    const chains = counted(runs[0]!.run.baseline?.chains ?? 0, 'subtree-mutation chain');
    const lines = runs.length > 1 ? ', one line a run' : '';
    const beside = band
      ? ` The dashed line and band are the mean and central 95% of ${chains} from the same start.`
      : '';
    figures.push({
      name: `unique-${level}s`,
      caption: `Distinct ${level}s seen so far${lines}.${beside}`,
      svg: await curvesFigure(`Unique ${level}s`, curves, band),
    });
  }
  return {
    heading: 'Novelty',
    prose: [
      'A curve that flattens has stopped finding anything new. A skeleton, or shape, is a program without its names and literals.',
    ],
    figures,
  };
}

/** The longest baseline, if every run has one from the same start. */
export function sharedBand(runs: readonly Pick<MeasuredRun, 'run'>[], level: Level): Band | undefined {
  const bands = runs.flatMap((measured) => bandOf(measured, level) ?? []);
  const starts = new Set(runs.map(({ run }) => run.candidates[0]!.program.canonical));
  if (bands.length < runs.length || starts.size > 1) return undefined;
  return bands.reduce((longest, band) => (band.mean.length > longest.mean.length ? band : longest));
}
