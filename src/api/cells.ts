import type { Interval } from '../analysis/statistics/bootstrap.ts';
import type { Comparison } from '../analysis/statistics/ranking.ts';
import { contestsOf } from '../analysis/study/contests.ts';
import { cellsOf, type Group } from '../analysis/study/groups.ts';
import { groupBy } from '../common/group-by.ts';
import type { Run } from '../lineage/run.ts';
import { type Cell, cellOf } from '../lineage/study.ts';

/** One cell of a study in figures. Those of a cell with no run that counts are null. */
export interface CellSummary extends Cell {
  /** Places in the result's `runs`. */
  readonly runs: readonly number[];
  /** What the cells are ranked by, such as `mean unique skeletons`. */
  readonly measure: string;
  /** The results of the runs that count. */
  readonly values: readonly number[];
  /** Their mean or median, as `measure` says. */
  readonly estimate: number | null;
  /** Its 95% bootstrap interval, from three values on. */
  readonly interval: Interval | null;
  /** From 1, among the cells of the same problem. */
  readonly rank: number | null;
  /** The best and the worst rank that the tests leave open. */
  readonly ranks: Interval | null;
  /** The tests against the cells that stand lower, each named by its index. */
  readonly against: readonly ({ readonly cell: number } & Omit<Comparison<never>, 'first' | 'second'>)[];
}

export function summariseCells(runs: readonly Run[]): CellSummary[] {
  const cellIn = (group: Group): Cell => cellOf(group.runs[0]!)!;
  return contestsOf(runs, cellsOf)
    .flatMap(({ criterion, entrants, places, comparisons }) => {
      const placeOf = new Map(places.map((place) => [place.entrant, place]));
      const testsOf = groupBy(comparisons, ({ first }) => first);
      return entrants.map((entrant) => {
        const { centre = null, interval = null, rank = null, ranks = null } = placeOf.get(entrant) ?? {};
        const tests = testsOf.get(entrant) ?? [];
        return {
          ...cellIn(entrant),
          runs: entrant.runs.map(({ id }) => id),
          measure: `${criterion.centre} ${criterion.name}`,
          values: entrant.values,
          estimate: centre,
          interval,
          rank,
          ranks,
          against: tests.map(({ first: _, second, ...test }) => ({ cell: cellIn(second).index, ...test })),
        };
      });
    })
    .sort((a, b) => a.index - b.index);
}
