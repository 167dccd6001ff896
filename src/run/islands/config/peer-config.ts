import type { DescribeOptions } from '../../../problem/code/evaluator.ts';
import type { CheckedOptions } from '../options.ts';

export type Sampling = Pick<CheckedOptions, 'temperature' | 'maxTokens' | 'reasoningEffort' | 'callTimeout'>;

export interface PeerModel {
  readonly name: string;
  readonly weight: number;
  /** Where there is none, the name tells the provider. */
  readonly url?: string;
  /** `${VARIABLE}` or the key itself, so this record is never stored or shown. */
  readonly key?: string;
  /** The tool reaches it through a command-line program, and not at `url`. */
  readonly isCommand?: boolean;
  readonly sampling: Sampling;
}

/** Another tool's config, in our terms. */
export interface PeerConfig {
  readonly options: Partial<CheckedOptions>;
  readonly evaluator: DescribeOptions;
  readonly models: readonly PeerModel[];
  /** What also holds for a model that the user names instead. */
  readonly sampling: Sampling;
  /** The settings that have no effect here, by their dotted names. */
  readonly ignored: readonly string[];
}

/** The dotted names of what a schema left out of `given`. */
export function leftOut(given: unknown, kept: unknown, path = ''): string[] {
  if (kept === undefined) return [path];
  if (typeof given !== 'object' || given === null || typeof kept !== 'object') return [];
  return Object.entries(given).flatMap(([key, value]) =>
    leftOut(value, (kept as Record<string, unknown>)[key], path ? `${path}.${key}` : key),
  );
}

export function originOf(url = ''): string | undefined {
  return URL.parse(url)?.origin;
}

export function withoutUndefined<T extends object>(values: T): T {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as T;
}
