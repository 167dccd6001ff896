import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { messageOf, RamifyError } from '../../common/errors.ts';
import { dashed } from '../../common/settings.ts';
import type { Settings } from '../../lineage/run.ts';
import { WINNER_FILE } from '../../lineage/study.ts';
import { type ModelSettings, modelSettingsSchema } from '../../model/settings.ts';
import type { PlannedRun } from '../job.ts';

const HEADING = `# The winner of a race. Add your task, such as "data" and "target", and run: ramify evolve ${WINNER_FILE}\n`;

/** A file that is there already stays, as the user may have added a task to it. */
export function writeWinner(folder: string, { plan, settings }: PlannedRun): void {
  const path = join(folder, WINNER_FILE);
  const [main, fallback] = plan.models.map(chosenIn);
  const operator = settings.operator === 'explore' ? 'explore' : undefined;
  const winner = { instruction: settings.instruction, operator, ...main, 'fallback-model': fallback };
  try {
    if (!existsSync(path)) writeFileSync(path, HEADING + stringify(winner, { lineWidth: 0 }));
  } catch (error) {
    throw new RamifyError(
      `Cannot write ${path}: ${messageOf(error)}. The race is stored; "ramify resume" tries again.`,
    );
  }
}

/** A chain's defaults are left out, as `evolve` has its own. The temperature shaped the result, so it stays. */
function chosenIn(model: ModelSettings): Settings {
  const defaults: Settings = { ...modelSettingsSchema.parse({}), temperature: undefined };
  const chosen = Object.entries(model).filter(([key, value]) => value !== defaults[key]);
  return Object.fromEntries(chosen.map(([key, value]) => [dashed(key), value]));
}
