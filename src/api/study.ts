import type { Settings } from '../lineage/run.ts';
import type { Hooks } from '../run/hooks.ts';
import { startRuns } from '../run/session.ts';
import { studySettings } from '../run/study/file.ts';
import { planStudy } from '../run/study/plan.ts';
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
};

/**
 * Runs every combination of some settings, with repeats, in one store and under one budget.
 *
 * @example
 * const { runs } = await study({ temperature: [0.5, 1], start: ['small', 'large'], repeats: 5 });
 */
export async function study(options: StudyOptions, hooks: Hooks = {}): Promise<Result> {
  return publish(await startRuns(await planStudy(studySettings(options), hooks), hooks, 'study'));
}
