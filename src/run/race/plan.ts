import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../common/errors.ts';
import type { Settings } from '../../lineage/run.ts';
import { cellOf, WINNER_FILE } from '../../lineage/study.ts';
import { DEFAULT_RACE_STEPS, roundsOf } from '../../search/race.ts';
import { refuseIfTaken } from '../../store/folder.ts';
import type { Hooks } from '../hooks.ts';
import type { PlannedRun } from '../job.ts';
import { planStudy, type Study } from '../study/plan.ts';

/** What all entrants must share for their scores to be comparable. */
const COURSE = ['start', 'language', 'steps', 'seed'];

/** A race is a study of chains whose cells are the entrants. */
export async function planRace(settings: Settings, hooks: Hooks, isDryRun: boolean): Promise<Study> {
  if (String(settings.command ?? 'chain').toLowerCase() !== 'chain')
    throw new InputError('command: a race compares chains. To compare searches, use "ramify study".');
  const study = await planStudy({ steps: DEFAULT_RACE_STEPS, ...settings }, hooks, isDryRun);
  const { runs, options } = study;
  const uneven = COURSE.find((key) => runs.some((run) => key in cellOf(run)!.varied));
  if (uneven) throw new InputError(`${uneven}: all entrants of a race must share it, so give one.`);
  if (runs.some(({ plan }) => plan.models.length === 0))
    throw new InputError('operator: only models can race. To compare with subtree mutation, use "ramify study".');
  if (runs[0]!.plan.length.total === 0) throw new InputError('steps: a race needs at least 1.');
  if (entrantsIn(runs) < 2)
    throw new InputError(
      'A race needs two entrants or more: give --instructions FILE, --paraphrases N or several --model.',
    );
  if (options.out !== undefined) {
    refuseIfTaken(options.out);
    if (existsSync(join(options.out, WINNER_FILE)))
      throw new InputError(`${options.out} already holds a ${WINNER_FILE}. Give another --out.`);
  }
  return { ...study, runs: runs.map((run) => ({ ...run, plan: { ...run.plan, job: 'race' } })) };
}

/** The steps that an entrant's chain takes, on average. */
export function meanSteps(runs: readonly PlannedRun[]): number {
  const rounds = roundsOf(entrantsIn(runs), runs[0]!.plan.length.total);
  const total = rounds.reduce(
    (sum, { entrants, steps }, at) => sum + entrants * (steps - (rounds[at - 1]?.steps ?? 0)),
    0,
  );
  return total / entrantsIn(runs);
}

function entrantsIn(runs: readonly PlannedRun[]): number {
  return cellOf(runs.at(-1)!)!.index + 1;
}
