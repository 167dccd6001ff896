import type { ParseArgsConfig } from 'node:util';

/** The default export of a file in `rows/`, whose name is the row's. */
export interface Row {
  /** What it needs from PyPI. */
  readonly peers?: readonly string[];
  /** It runs only when it is named. */
  readonly isOptional?: boolean;
  /** Flags of its own. */
  readonly flags?: ParseArgsConfig['options'];
  run(bench: Bench): Promise<Line[]>;
}

export interface Bench {
  /** The interpreter that has the peers. */
  readonly python: string;
  readonly flags: Readonly<Record<string, unknown>>;
  /** A new, empty folder, which is removed after the row. */
  folder(): string;
  /** Runs the contestants in turn, round after round, so that a busy spell falls on all. Returns each one's results. */
  sideBySide<Name extends string, Result>(
    contestants: Record<Name, () => Promise<Result>>,
    mostRounds?: number,
  ): Promise<Record<Name, Result[]>>;
}

/** A line of the table. It has a figure for each round. */
export interface Line {
  readonly job: string;
  readonly unit: string;
  readonly ours: readonly number[];
  /** A peer, or a yardstick such as the ideal rate. */
  readonly against?: string;
  readonly theirs?: readonly number[];
  /** By default less is better. */
  readonly isMoreBetter?: boolean;
  /** The least ratio that meets the target. A ratio above 1 is always in ramify's favour. */
  readonly target?: number;
}
