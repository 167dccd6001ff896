import { existsSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { InputError } from '../common/errors.ts';
import { isSettings, readSettings, respelt } from '../common/settings.ts';
import type { Settings } from '../lineage/run.ts';

const PATHS = ['data', 'program', 'evaluator', 'files', 'config', 'checkpoint', 'task', 'instructions', 'folder'];
/** These hold a path only where such a file stands beside the settings file; else a name or a text. */
const PERHAPS_PATHS = ['language', 'start', 'prompts'];
/** The objects under these keys hold settings themselves. */
const NESTED = ['model', 'fallbackModel', 'models', 'cells', 'operators'];

/** Reads a task or study file. Its keys are the flags' names, in any spelling, and its paths start at its own folder. */
export function readSettingsFile(path: string): Settings {
  return normalise(readSettings(path), path);
}

function normalise(settings: Settings, file: string): Settings {
  return respelt(settings, file, (name, value) => {
    refuseGrant(name, value, file);
    return settingOf(name, listIn(name, value), file);
  });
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

/** A list may be written as its flag takes it, with commas. Several such texts in a list are a sweep. */
function listIn(name: string, value: unknown): unknown {
  if (Array.isArray(value))
    return value.map((item) => (typeof item === 'string' && item.includes(',') ? listIn(name, item) : item));
  if (typeof value !== 'string') return value;
  if (name === 'without') return value.split(',');
  const isNumbers = /^(fallbackP|p)rice$/.test(name) || (name === 'constants' && /\d/.test(value));
  return isNumbers ? value.split(',').map((part) => (part.trim() ? Number(part) : Number.NaN)) : value;
}

function settingOf(name: string, value: unknown, file: string): unknown {
  if (Array.isArray(value)) return value.map((item) => settingOf(name, item, file));
  if (isSettings(value) && NESTED.includes(name)) return normalise(value, file);
  if (isSettings(value) && name === 'prompts') {
    return Object.fromEntries(Object.entries(value).map(([prompt, text]) => [prompt, settingOf(name, text, file)]));
  }
  if (typeof value !== 'string') return value ?? undefined;
  const path = resolve(dirname(file), value);
  return PATHS.includes(name) || (PERHAPS_PATHS.includes(name) && /[./\\]/.test(value) && existsSync(path))
    ? path
    : value;
}
