import type { Measures } from '../analysis/measures.ts';
import type { Group } from '../analysis/study/groups.ts';
import type { Level } from '../analysis/trace.ts';
import type { Language } from '../language/language.ts';
import type { Candidate } from '../lineage/candidate.ts';
import type { Band, Run } from '../lineage/run.ts';
import { cellOf, standingOf } from '../lineage/study.ts';

export interface MeasuredRun {
  readonly run: Run;
  readonly language: Language;
  readonly measures: Measures;
}

/** A name, behind its group's label where there are several groups. */
export function labelWithin(groups: readonly Group[], label: string, name: string): string {
  return groups.length > 1 ? `${label}: ${name}` : name;
}

/** An audited input by its path, and any other run by its number and its cell. */
export function nameOf({ run }: MeasuredRun): string {
  const cell = cellOf(run);
  return typeof run.settings.input === 'string' ? run.settings.input : `run ${run.id}${cell ? `, ${cell.label}` : ''}`;
}

export const isRace = (runs: readonly MeasuredRun[]): boolean => runs.some(({ run }) => standingOf(run));

/** A study of one cell has nothing to compare, and is reported as any repeats are. A race has its own ranking. */
export const isStudy = (runs: readonly MeasuredRun[]): boolean =>
  runs.some(({ run }) => cellOf(run)?.index) && !isRace(runs);

/** What users of the command call a step. */
export const unitOf = ({ run }: MeasuredRun): string => (run.command === 'evolve' ? 'new candidate' : 'step');

export const isCode = ({ language }: Run): boolean => language.family === 'source';

export const startOf = ({ candidates }: Run): Candidate | undefined =>
  candidates.find(({ operator }) => operator === 'start');

export function bandOf({ run }: Pick<MeasuredRun, 'run'>, level: Level): Band | undefined {
  return level === 'program' ? run.baseline?.programs : run.baseline?.skeletons;
}

/** The baseline after as many steps as the run took, if it goes that far. */
export function baselineAtEnd(measured: MeasuredRun, level: Level): Record<keyof Band, number> | undefined {
  const band = bandOf(measured, level);
  const { steps } = measured.measures;
  if (!band || steps >= band.mean.length) return undefined;
  return { mean: band.mean[steps]!, low: band.low[steps]!, high: band.high[steps]! };
}

/** Distinct behaviours on the probe maps, with the mean of the subtree chains. Only gridworld chains have them. */
export function behavioursOf({ notes }: Run): { readonly unique: number; readonly baseline?: number } | undefined {
  return notes.behaviours as ReturnType<typeof behavioursOf>;
}
