import { thinned } from '../../analysis/statistics.ts';
import type { Contest } from '../../analysis/study/contests.ts';
import { bySetting, type Group, isSubtree, settingsOf, variedOf } from '../../analysis/study/groups.ts';
import { representativesOf } from '../../analysis/study/representatives.ts';

/** More colours could not be told apart. */
export const MOST_SERIES = 8;
const SPREAD_OVER_RANKS = 5;

/** The groups that get a colour each, and a sentence on how they were chosen where they are not all. */
export interface Featured {
  readonly groups: readonly Group[];
  readonly note: readonly string[];
}

export function featuredOf({ entrants, places }: Contest): Featured {
  if (entrants.length <= MOST_SERIES) return { groups: entrants, note: [] };
  const runs = entrants.flatMap((entrant) => entrant.runs);
  const [widest] = settingsOf(runs);
  if (widest && bySetting(runs, widest.name).length <= MOST_SERIES) {
    const name = runs.some((run) => variedOf(run).model) ? 'model' : widest.name;
    return { groups: bySetting(runs, name), note: [`The cells are pooled by ${name}.`] };
  }
  const picks = representativesOf(runs).map(({ role, instruction }) => ({
    label: role,
    runs: runs.filter(({ settings }) => settings.instruction === instruction),
  }));
  if (picks.length > 0) {
    const baseline = runs.some(isSubtree) ? [{ label: 'subtree', runs: runs.filter(isSubtree) }] : [];
    return { groups: [...picks, ...baseline], note: ['The four representative instructions stand for all.'] };
  }
  const groups = thinned(places.length > 0 ? places.map(({ entrant }) => entrant) : entrants, SPREAD_OVER_RANKS);
  return { groups, note: [`Of ${entrants.length} cells, ${groups.length} are shown, evenly spaced in the ranking.`] };
}
