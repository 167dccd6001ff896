import { defined, isSettings } from '../../common/settings.ts';
import type { Settings } from '../../lineage/run.ts';
import type { ModelSettings } from '../../model/settings.ts';
import { isHosted, parseSpec } from '../../model/spec.ts';
import { readSettingsFile } from '../settings-file.ts';

const STAND_IN = 'custom:dry-run:';

/** Renames each hosted model as one of the user's own, which is planned with no key and no price. */
export function withoutKeys({ task, ...given }: Settings): Settings {
  const { baseUrl, ...options } = { ...(task === undefined ? {} : readSettingsFile(String(task))), ...given };
  const rename = (choice: unknown): unknown => {
    if (Array.isArray(choice)) return choice.map(rename);
    const { model, baseUrl: url = baseUrl, ...own } = isSettings(choice) ? choice : ({ model: choice } as Settings);
    if (typeof model !== 'string' || !isHosted(parseSpec(model))) return choice;
    return { ...own, model: STAND_IN + JSON.stringify({ model, baseUrl: url }) };
  };
  const { model, fallbackModel, models } = options as Settings;
  return defined({ ...options, model: rename(model), fallbackModel: rename(fallbackModel), models: rename(models) });
}

/** Undoes `withoutKeys`. */
export function trueSettings(settings: ModelSettings): ModelSettings {
  const { model } = settings;
  return model.startsWith(STAND_IN) ? { ...settings, ...JSON.parse(model.slice(STAND_IN.length)) } : settings;
}
