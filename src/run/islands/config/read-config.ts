import { isSettings, readSettings } from '../../../common/settings.ts';
import { type ModelFlags, openEvolveConfig } from './openevolve.ts';
import type { PeerConfig } from './peer-config.ts';
import { isShinkaConfig, shinkaConfig } from './shinka.ts';

export interface ConfigSource extends ModelFlags {
  readonly config?: string;
}

/** Reads OpenEvolve's or ShinkaEvolve's YAML. With no file, only OpenEvolve's flags count. */
export function readConfig(source: ConfigSource): PeerConfig {
  const { config: path } = source;
  if (path === undefined) return openEvolveConfig({}, source);
  const content = withoutNulls(readSettings(path, 'pyyaml')) as object;
  return isShinkaConfig(content) ? shinkaConfig(content, path) : openEvolveConfig(content, source, path);
}

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isSettings(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutNulls(inner)]));
}
