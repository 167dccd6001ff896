import type { Run } from '../lineage/run.ts';

/** The kinds of row that another tool logs but that are no candidates, and so no repeats. */
export type ApartKind = 'copies' | 'noCode' | 'unparsed' | 'codeNotSaved' | 'loggedTwice' | 'unreadable';

/** What became of the rows of another tool's run. It is stored as `notes.intake`. */
export interface Intake {
  readonly tool: string;
  /** Rows by the tool's ids; `unreadable` names files and lines, with the cause. */
  readonly apart: Readonly<Record<ApartKind, readonly string[]>>;
  /** Rows that name a parent which the files do not hold. */
  readonly orphans: readonly string[];
  /** Whether the files hold only the programs that were alive when they were saved. */
  readonly isSurvivorsOnly: boolean;
  readonly remarks: readonly string[];
}

/** Undefined unless the run is an audited search. */
export function intakeOf({ notes }: Pick<Run, 'notes'>): Intake | undefined {
  return notes.intake as Intake | undefined;
}
