import type { Hooks } from '../run/hooks.ts';
import { meanSteps, planRace } from '../run/race/plan.ts';
import { startRuns } from '../run/session.ts';
import { type Estimate, estimate } from '../run/study/estimate.ts';
import { studySettings } from '../run/study/file.ts';
import { staged } from '../run/study/plan.ts';
import { publish, type Result } from './result.ts';
import type { StudyOptions } from './study.ts';

/**
 * Finds the instruction or model that keeps exploring, dropping the weak ones early, and writes it to `winner.yaml`.
 *
 * @example
 * const { verdict } = await race({ instructions: 'instructions.txt', model: 'openai:gpt-5-mini' });
 */
export async function race(options: StudyOptions & { dryRun: true }, hooks?: Hooks): Promise<Estimate>;
export async function race(options: StudyOptions, hooks?: Hooks): Promise<Result>;
export async function race({ dryRun, ...options }: StudyOptions, hooks: Hooks = {}): Promise<Result | Estimate> {
  const planned = await planRace(studySettings(options), hooks, Boolean(dryRun));
  if (dryRun) return estimate(planned, meanSteps(planned.runs));
  return publish(await startRuns(staged(planned), hooks, 'race'));
}
