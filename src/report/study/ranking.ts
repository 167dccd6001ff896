import { ALPHA } from '../../analysis/statistics/ranking.ts';
import { type Contest, type Entrant, valuesOf } from '../../analysis/study/contests.ts';
import { isSubtree } from '../../analysis/study/groups.ts';
import { stripFigure } from '../figures/strip.ts';
import { counted, formatNumber, shortLabels, significant } from '../format.ts';
import { numberColumns, type Section, type Table } from '../section.ts';

const MOST_DRAWN = 60;
const MOST_LISTED_PAIRS = 28;
const AGAINST_THE_FIRST = {
  ahead: 'worse',
  behind: 'better in most runs',
  'not told apart': 'not told apart',
  'too few repeats': 'too few repeats',
};

export function formatResult(value: number, { criterion }: Contest): string {
  if (value >= Number.MAX_VALUE / 2) return 'not finite';
  return criterion.centre === 'mean' ? formatNumber(value) : significant(value, 5);
}

const formatP = (p: number): string => (p < 1e-4 ? '<0.0001' : significant(p, 2));
export const titleOf = ({ criterion }: Contest): string => `${criterion.centre} ${criterion.name}`;

/** The ranked entrants, then those with no run that counts. Labels are cut to `longest`. */
export function rankingTable(contest: Contest, longest = Infinity): Table {
  const { entrants, places, comparisons, criterion } = contest;
  const leader = places[0]?.entrant;
  const outcomes = new Map(
    comparisons.filter(({ first }) => first === leader).map(({ second, outcome }) => [second, outcome]),
  );
  const against = (entrant: Entrant): string =>
    outcomes.has(entrant) ? AGAINST_THE_FIRST[outcomes.get(entrant)!] : '';
  const counts = ({ runs }: Entrant): [number, number] => [valuesOf(runs, criterion).length, runs.length];
  const count = (entrant: Entrant): string => [...new Set(counts(entrant))].join(' of ');
  const labels = shortLabels(
    entrants.map(({ label }) => label),
    longest,
  );
  const labelOf = (entrant: Entrant): string => labels[entrants.indexOf(entrant)]!;
  const unranked = entrants.filter(({ values }) => values.length === 0);
  const centre = criterion.centre === 'mean' ? 'Mean' : 'Median';
  return {
    name: 'ranking',
    caption: `By ${titleOf(contest)}; ${criterion.isLowerBetter ? 'lower' : 'higher'} is better. “Could be” spans the ranks that the tests leave open.`,
    columns: [
      ...numberColumns('Rank', 'Could be'),
      { title: 'Cell' },
      ...numberColumns('Runs', centre, '95% interval'),
      { title: 'Against the first' },
    ],
    rows: [
      ...places.map(({ entrant, rank, ranks, centre: value, interval }) => [
        rank,
        [...new Set(ranks)].join('–'),
        labelOf(entrant),
        count(entrant),
        formatResult(value, contest),
        interval?.map((end) => formatResult(end, contest)).join(' to ') ?? '',
        against(entrant),
      ]),
      ...unranked.map((entrant) => ['', '', labelOf(entrant), count(entrant), '', '', 'not ranked']),
    ],
    data: [
      ['Rank', 'Best rank', 'Worst rank', 'Cell', 'Runs counted', 'Runs', titleOf(contest), 'Low', 'High'],
      ...places.map(({ entrant, rank, ranks, centre: value, interval }) => [
        ...[rank, ...ranks, entrant.label, ...counts(entrant), value],
        ...(interval ?? ['', '']),
      ]),
      ...unranked.map(({ label, runs }) => ['', '', '', label, 0, runs.length, '', '', '']),
    ],
  };
}

export async function rankingSection(contest: Contest): Promise<Section> {
  const { places, criterion } = contest;
  const rows = places
    .slice(0, MOST_DRAWN)
    .map(({ entrant, ...place }) => ({ ...entrant, ...place, isBaseline: entrant.runs.every(isSubtree) }));
  const cut = rows.length < places.length ? ` The first ${rows.length} are drawn.` : '';
  const figure = rows.length > 0 && {
    name: 'ranking',
    caption: `A dot a repeat, with the ${criterion.centre} and its 95% bootstrap interval, which is too narrow where repeats are few.${cut}`,
    svg: await stripFigure(criterion.name, rows),
    isWide: true,
  };
  const tables = [rankingTable(contest), ...(places.length > 1 ? [pairsTable(contest)] : [])];
  return {
    heading: 'Ranking',
    figures: figure ? [figure] : [],
    tables,
  };
}

function pairsTable({ comparisons, places }: Contest): Table {
  const shown = comparisons.toSorted((a, b) => a.p - b.p).slice(0, MOST_LISTED_PAIRS);
  const pairs = counted((places.length * (places.length - 1)) / 2, 'pair');
  const cut =
    shown.length < comparisons.length
      ? ` The ${shown.length} clearest are listed; ramify report --figures writes all ${formatNumber(comparisons.length)} tests.`
      : '';
  return {
    name: 'pairs',
    caption: `Two-sided Mann-Whitney tests, with Holm’s correction for ${pairs}, at a level of ${ALPHA}. The effect is the chance that a run of the first beats one of the second.${cut}`,
    columns: [
      { title: 'First' },
      { title: 'Second' },
      ...numberColumns('Effect', 'p', 'Corrected'),
      { title: 'Outcome' },
    ],
    rows: comparisons
      .filter((comparison) => shown.includes(comparison))
      .map(({ first, second, effect, p, adjustedP, outcome }) => [
        ...[first.label, second.label, effect.toFixed(2), formatP(p), formatP(adjustedP)],
        outcome,
      ]),
    data: [
      ['First', 'Second', 'U', 'Effect', 'p', 'Corrected p', 'Test', 'Outcome'],
      ...comparisons.map(({ first, second, u, effect, p, adjustedP, isExact, outcome }) => [
        ...[first.label, second.label, u, effect, p, adjustedP],
        ...[isExact ? 'exact' : 'normal', outcome],
      ]),
    ],
  };
}
