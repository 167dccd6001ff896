import { InputError } from './errors.ts';
import { readYaml, type YamlDialect } from './yaml.ts';

type Settings = Readonly<Record<string, unknown>>;

/** The settings in a YAML file, under their names as they are written. */
export function readSettings(path: string, dialect?: YamlDialect): Settings {
  // To other tools an empty config means their defaults.
  const content = readYaml(path, dialect) ?? (dialect === 'pyyaml' ? {} : null);
  if (isSettings(content)) return content;
  throw new InputError(
    `${path} ${content === null ? 'is empty. It ' : ''}must hold settings, one "name: value" a line.`,
  );
}

/** `max-calls`, `max_calls`, `Max Calls` and `MAX_CALLS` are all `maxCalls`. */
function optionName(key: string): string {
  const words = key
    .trim()
    .replace(/^--/, '')
    .split(/[-_\s]+|(?<=[a-z])(?=[A-Z])/);
  return words
    .map((word, index) => (index > 0 ? word.charAt(0).toUpperCase() + word.slice(1).toLowerCase() : word.toLowerCase()))
    .join('');
}

/** An option as files and flags spell it: `max-calls` for `maxCalls`. */
export function dashed(option: string): string {
  return option.replace(/[A-Z]/g, '-$&').toLowerCase();
}

/** A file's settings under the names that our schemas give them, each as `read` returns it. */
export function respelt(
  settings: Settings,
  file: string,
  read: (name: string, value: unknown) => unknown = (_, value) => value,
): Settings {
  const result = new Map<string, unknown>();
  for (const [key, value] of Object.entries(settings)) {
    const name = optionName(key);
    if (result.has(name)) throw new InputError(`${file} sets "${key}" twice, in different spellings.`);
    result.set(name, read(name, value));
  }
  return Object.fromEntries(result);
}

/** Without the settings that are undefined, which would override others when spread. */
export function defined(settings: Settings): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

export function isSettings(value: unknown): value is Settings {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
