import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../common/errors.ts';
import { isFile } from '../../common/files.ts';
import { packagePath } from '../../common/package.ts';
import { defined, isSettings } from '../../common/settings.ts';
import { didYouMean } from '../../common/suggest.ts';
import type { Settings } from '../../lineage/run.ts';
import { namedModel, providerOf } from '../named-models.ts';
import { readSettingsFile } from '../settings-file.ts';

const SHIPPED = packagePath('examples', 'studies');
const INSTRUCTION_KEYS = ['instruction', 'instructions'];
/** These describe the file's model, and would be wrong for another. */
const OF_THE_MODEL = ['fallbackModel', 'price', 'fallbackPrice', 'contextTokens'];
const OF_THE_PROVIDER = ['baseUrl', 'apiKeyEnv', 'requestsPerMinute'];

/** The settings of a study file or a shipped study, overridden by those that are given. */
export function studySettings({ file, ...rest }: Settings): Settings {
  const given = defined(rest);
  if (file === undefined) return given;
  const written = readSettingsFile(isFile(String(file)) ? String(file) : shippedFile(String(file)));
  const providersIn = ({ model }: Settings): unknown[] => [model].flat().map(namedModel).map(providerOf);
  const isSameProvider = providersIn(given).every((provider) => providersIn(written).includes(provider));
  const overridden = [
    ...Object.keys(given),
    ...(INSTRUCTION_KEYS.some((key) => key in given) ? INSTRUCTION_KEYS : []),
    ...('paraphrases' in given ? ['instructions'] : []),
    ...('instructions' in given ? ['paraphrases'] : []),
    ...('model' in given ? OF_THE_MODEL : []),
    ...('model' in given && 'model' in written && !isSameProvider ? OF_THE_PROVIDER : []),
  ];
  return { ...(without(overridden, written) as Settings), ...given };
}

/** Takes keys out of the settings, their cells and their models. */
function without(keys: readonly string[], value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => without(keys, item));
  if (!isSettings(value)) return value;
  const kept = Object.entries(defined(value)).filter(([key]) => !keys.includes(key));
  return Object.fromEntries(
    kept.map(([key, inner]) => [key, /^(cells|model)$/.test(key) ? without(keys, inner) : inner]),
  );
}

function shippedFile(name: string): string {
  const names = readdirSync(SHIPPED).flatMap((file) => (file.endsWith('.yaml') ? basename(file, '.yaml') : []));
  if (names.includes(name.toLowerCase())) return `${SHIPPED}/${name.toLowerCase()}.yaml`;
  throw new InputError(
    `There is no study file "${name}".${didYouMean(name, names)} These ship with ramify: ${names.join(', ')}.`,
  );
}
