import { existsSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { InputError } from '../common/errors.ts';
import { readYaml } from '../common/files.ts';
import type { Settings } from '../lineage/run.ts';

const PATHS = ['data', 'program', 'evaluator', 'files', 'config', 'checkpoint', 'task', 'instructions', 'folder'];
/** These hold a path only where such a file stands beside the settings file; else a name or a text. */
const PERHAPS_PATHS = ['language', 'start', 'prompts'];
/** The objects under these keys hold settings themselves. */
const NESTED = ['model', 'fallbackModel', 'models', 'cells'];

/** Reads a task or study file. Its keys are the flags' names, in any spelling, and its paths start at its own folder. */
export function readSettingsFile(path: string): Settings {
  const content = readYaml(path);
  if (!isSettings(content)) throw new InputError(`${path} must hold settings, one "name: value" a line.`);
  return normalise(content, path);
}

export function isSettings(value: unknown): value is Settings {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** `max-calls`, `max_calls`, `Max Calls` and `MAX_CALLS` are all `maxCalls`. */
export function optionName(key: string): string {
  const words = key
    .trim()
    .replace(/^--/, '')
    .split(/[-_ ]+|(?<=[a-z])(?=[A-Z])/);
  return words
    .map((word, index) => (index > 0 ? word.charAt(0).toUpperCase() + word.slice(1).toLowerCase() : word.toLowerCase()))
    .join('');
}

function normalise(settings: Settings, file: string): Settings {
  const result = new Map<string, unknown>();
  for (const [key, value] of Object.entries(settings)) {
    const name = optionName(key);
    if (result.has(name)) throw new InputError(`${file} sets "${key}" twice, in different spellings.`);
    refuseGrant(name, value, file);
    result.set(name, settingOf(name, value, file));
  }
  return Object.fromEntries(result);
}

/** A file may come from a stranger, so it cannot widen the sandbox. */
function refuseGrant(name: string, value: unknown, file: string): void {
  if (name === 'python')
    throw new InputError(`${file} cannot choose a program to run outside the sandbox. Give --python instead.`);
  const within = (path: unknown): string => join(resolve(dirname(file), String(path)), sep);
  if (name === 'folder' && ![value].flat().every((path) => within(path).startsWith(within('.'))))
    throw new InputError(
      `${file}: "folder" must lie within the file's own folder, since evolved code can read all of it.`,
    );
}

function settingOf(name: string, value: unknown, file: string): unknown {
  if (Array.isArray(value)) return value.map((item) => settingOf(name, item, file));
  if (isSettings(value) && NESTED.includes(name)) return normalise(value, file);
  if (isSettings(value) && name === 'prompts') {
    return Object.fromEntries(Object.entries(value).map(([prompt, text]) => [prompt, settingOf(name, text, file)]));
  }
  if (typeof value !== 'string') return value ?? undefined;
  if (/^(fallbackP|p)rice$/.test(name)) return value.split(',').map(Number);
  const path = resolve(dirname(file), value);
  return PATHS.includes(name) || (PERHAPS_PATHS.includes(name) && /[./\\]/.test(value) && existsSync(path))
    ? path
    : value;
}
