import type { Evaluation, Metrics, Place } from '../../lineage/candidate.ts';
import { fail } from '../../lineage/checked.ts';

/** One row of another tool's run, under that tool's ids. */
export interface PeerRecord extends Place {
  readonly id: string;
  /** These may name rows that the files no longer hold. */
  readonly parents: readonly string[];
  /** Absent where the tool did not save it. */
  readonly code?: string;
  /** A score or a failure, with the metrics. */
  readonly evaluation?: Evaluation;
  readonly model?: string;
  /** US dollars. */
  readonly cost?: number;
  /** The tool's word for how the row was made, or `start` for a program that the run was given. */
  readonly change?: string;
  /** A `copy` of its first parent was made by the tool; `no-code` stands for a reply that gave no program. */
  readonly apart?: 'copy' | 'no-code';
}

export interface PeerRun {
  readonly tool: 'OpenEvolve' | 'ShinkaEvolve' | 'LLaMEA';
  /** As the tool names it, or a file extension. */
  readonly language?: string;
  /** Oldest first. */
  readonly records: readonly PeerRecord[];
  /** Each file or line that could not be read, and why. */
  readonly unreadable: readonly string[];
  /** Whether the files hold only the programs that were alive when they were saved. */
  readonly isSurvivorsOnly?: boolean;
  /** What had to be assumed, in sentences for the user. */
  readonly remarks?: readonly string[];
}

/** A recorded number as a score or a failure. It may be the word for a number that is not finite. */
export function scoreOf(value: unknown, metrics?: Metrics): Evaluation {
  if (typeof value !== 'number' && (typeof value !== 'string' || !value.trim()))
    return { ...fail('no-score', 'No score was recorded.'), metrics };
  const score = Number(value);
  if (!Number.isFinite(score)) return { ...fail('non-finite', `The score was ${value}.`), metrics };
  return { ok: true, score, metrics };
}

/** The entries that are numbers, flags or text. */
export function metricsOf(values: Readonly<Record<string, unknown>>): Metrics {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => ['number', 'boolean', 'string'].includes(typeof value)),
  ) as Metrics;
}
