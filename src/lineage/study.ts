import type { Run, RunHeader, Settings } from './run.ts';

/** One combination of a study's settings. Its repeats are the runs that carry it. */
export interface Cell {
  /** Counts from 0 within a study. */
  readonly index: number;
  /** Names it in a table or a legend. No two cells of a study share one. */
  readonly label: string;
  /** The settings that differ between the study's cells, as this cell has them, less those that it ignores. */
  readonly varied: Readonly<Record<string, string | number | boolean>>;
}

/** Undefined for a run that is no part of a study. */
export function cellOf({ plan }: Pick<RunHeader, 'plan'>): Cell | undefined {
  return (plan as Settings & { readonly cell?: Cell }).cell;
}

/** Where a run's cell stands in a race. */
export interface Standing {
  /** Counts from 1. */
  readonly rank: number;
  /** The share of steps that found a new skeleton, later steps weighing more, in the last round that it finished. */
  readonly score?: number;
  /** `racing` until the race is decided or the cell is dropped. `forfeited`: it could not write a valid program. */
  readonly state: 'racing' | 'won' | 'dropped' | 'forfeited';
}

export const WINNER_FILE = 'winner.yaml';

/** Undefined for a run that is no part of a race. */
export function standingOf({ notes }: Pick<Run, 'notes'>): Standing | undefined {
  return notes.standing as Standing | undefined;
}
