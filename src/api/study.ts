import type { Settings } from '../lineage/run.ts';
import type { Hooks } from '../run/hooks.ts';
import { startRuns } from '../run/session.ts';
import { type Estimate, estimate } from '../run/study/estimate.ts';
import { studySettings } from '../run/study/file.ts';
import { planStudy, staged } from '../run/study/plan.ts';
import { publish, type Result } from './result.ts';

/** The options of `chain` or `evolve`, where a list sweeps. */
export type StudyOptions = Settings & {
  /** A YAML file of these same options, or a shipped study's name. What is given here wins over it. */
  readonly file?: string;
  readonly command?: 'chain' | 'evolve';
  /** Settings that vary together. */
  readonly cells?: readonly Settings[];
  /** A list, a text file with one a line, or an earlier study's folder from which four are picked. */
  readonly instructions?: string | readonly string[];
  /** How many paraphrases of `instruction` the model writes, to be swept beside it. */
  readonly paraphrases?: number;
  /** Gives an estimate of calls and cost, and runs nothing. */
  readonly dryRun?: boolean;
};

/**
 * Runs every combination of some settings, with repeats, in one store and under one budget.
 *
 * @example
 * const { runs } = await study({ temperature: [0.5, 1], start: ['small', 'large'], repeats: 5 });
 */
export async function study(options: StudyOptions & { dryRun: true }, hooks?: Hooks): Promise<Estimate>;
export async function study(options: StudyOptions, hooks?: Hooks): Promise<Result>;
export async function study({ dryRun, ...options }: StudyOptions, hooks: Hooks = {}): Promise<Result | Estimate> {
  const planned = await planStudy(studySettings(options), hooks, Boolean(dryRun));
  return dryRun ? estimate(planned) : publish(await startRuns(staged(planned), hooks, 'study'));
}
