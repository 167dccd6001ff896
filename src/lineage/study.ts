import type { RunHeader, Settings } from './run.ts';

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
