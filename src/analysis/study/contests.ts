import { groupBy } from '../../common/group-by.ts';
import type { Run } from '../../lineage/run.ts';
import { type Ranking, rank, type Sample } from '../statistics/ranking.ts';
import { type Criterion, criterionOf } from './criterion.ts';
import { type Group, inCells, variedOf } from './groups.ts';

export interface Entrant extends Group, Sample {}

/** Groups whose results can be compared, and how they came out. */
export interface Contest extends Ranking<Entrant> {
  /** Empty where the study has one problem. */
  readonly problem: string;
  readonly criterion: Criterion;
  readonly entrants: readonly Entrant[];
}

/** Scores under different values of these are not on one scale. */
const PROBLEM_SETTINGS = ['example', 'task', 'data', 'target', 'evaluator'];

/** The results of the runs that count. */
export const valuesOf = (runs: readonly Run[], criterion: Criterion): number[] =>
  runs.flatMap((run) => criterion.read(run) ?? []);

/** One contest for each problem of a study, between the groups that `split` makes of its runs. */
export function contestsOf(runs: readonly Run[], split: (runs: readonly Run[]) => Group[]): Contest[] {
  const problemOf = (run: Run): string => PROBLEM_SETTINGS.flatMap((name) => variedOf(run)[name] ?? []).join(', ');
  return [...groupBy(inCells(runs), problemOf)].map(([problem, own]) => {
    const criterion = criterionOf(own);
    const entrants = split(own).map((group) => ({ ...group, values: valuesOf(group.runs, criterion) }));
    return { problem, criterion, entrants, ...rank(entrants, criterion) };
  });
}
