import { groupBy } from '../common/group-by.ts';
import type { Candidate } from '../lineage/candidate.ts';
import type { Run } from '../lineage/run.ts';
import { type ApartKind, intakeOf } from './intake.ts';
import { keyOf, statesOf } from './trace.ts';

/** From the strictest to the loosest; a repeat at one level is a repeat at the next. */
export const SAMENESS = ['exact', 'canonical', 'skeleton'] as const;
export type Sameness = (typeof SAMENESS)[number];
export type BySameness<T> = Readonly<Record<Sameness, T>>;

/** A candidate beside those before it. */
export interface Visit {
  readonly candidate: Candidate;
  readonly isRepeat: BySameness<boolean>;
  /** US dollars, or null where the price is unknown. */
  readonly cost: number | null;
}

export interface RepeatCounts extends BySameness<number> {
  /** Candidates, starts included. */
  readonly programs: number;
  /** US dollars for all of these programs and for the repeats. Absent where no cost is known. */
  readonly cost?: BySameness<number> & { readonly programs: number };
}

/** How much of a run was repeats. Plain data, ready for JSON. */
export interface Repeats extends RepeatCounts {
  /** The program, counting from 1, from which on most skeletons were repeats; null if there is none. */
  readonly driedUpAt: number | null;
  /** Audited searches only: rows that are not among the programs. */
  readonly apart?: Readonly<Record<ApartKind, number>>;
  readonly missingParents?: number;
  /** The files held survivors only, so the true counts may be higher. */
  readonly isFloor?: boolean;
}

type Records = Pick<Run, 'candidates' | 'calls'>;

const SHORTEST_DRY_SPELL = 20;
const DRY_SHARE = 0.75;

function bySameness<T>(value: (level: Sameness) => T): BySameness<T> {
  return { exact: value('exact'), canonical: value('canonical'), skeleton: value('skeleton') };
}

export function repeatsOf(run: Records & Pick<Run, 'notes'>): Repeats {
  const visits = visitsOf(run);
  const intake = intakeOf(run);
  const counts = { ...countRepeats(visits), driedUpAt: driedUpAt(visits) };
  if (!intake) return counts;
  const apart = Object.fromEntries(Object.entries(intake.apart).map(([kind, rows]) => [kind, rows.length]));
  return {
    ...counts,
    apart: apart as Repeats['apart'],
    missingParents: intake.orphans.length,
    isFloor: intake.isSurvivorsOnly,
  };
}

export function visitsOf(run: Records): Visit[] {
  const programs = run.candidates.map(({ program }) => program);
  const levels = { canonical: statesOf(programs, 'program'), skeleton: statesOf(programs, 'skeleton') };
  const isSeen = ({ states, firsts }: typeof levels.canonical, at: number): boolean => firsts[states[at]!] !== at;
  const texts = new Set<string>();
  const costOf = costsOf(run);
  return run.candidates.map((candidate, position) => {
    const exact = texts.size === texts.add(keyOf(candidate.program.text)).size;
    const [canonical, skeleton] = [isSeen(levels.canonical, position), isSeen(levels.skeleton, position)];
    return { candidate, isRepeat: { exact, canonical, skeleton }, cost: costOf(candidate) };
  });
}

/** The calls of a request, repairs included, are shared evenly among the candidates that it made. */
function costsOf({ candidates, calls }: Records): (candidate: Candidate) => number | null {
  const spent = new Map<number | undefined, number>();
  const made = new Map<number | undefined, number>();
  for (const { request, cost } of calls) spent.set(request, (spent.get(request) ?? 0) + (cost ?? Number.NaN));
  for (const { request } of candidates) made.set(request, (made.get(request) ?? 0) + 1);
  return ({ origin, request }) => {
    const cost = origin?.cost ?? (spent.get(request) ?? 0) / made.get(request)!;
    return Number.isNaN(cost) ? null : cost;
  };
}

export function countRepeats(visits: readonly Visit[]): RepeatCounts {
  const repeats = bySameness((level) => visits.filter(({ isRepeat }) => isRepeat[level]));
  const costOf = (some: readonly Visit[]): number => some.reduce((sum, { cost }) => sum + (cost ?? Number.NaN), 0);
  const total = costOf(visits);
  return {
    programs: visits.length,
    ...bySameness((level) => repeats[level].length),
    ...(total > 0 && { cost: { programs: total, ...bySameness((level) => costOf(repeats[level])) } }),
  };
}

/** A repeat of any earlier program of the run counts against the model or island that made it again. */
export function repeatsBy(visits: readonly Visit[], field: 'model' | 'island'): [string | number, RepeatCounts][] {
  const groups = groupBy(
    visits.filter(({ candidate }) => candidate[field] !== undefined),
    ({ candidate }) => candidate[field]!,
  );
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, group]) => [key, countRepeats(group)]);
}

/** The start of the ending whose repeats most exceed the dry share, so that a stray new skeleton does not hide it. */
function driedUpAt(visits: readonly Visit[]): number | null {
  let [excess, most, from] = [0, 0, visits.length];
  for (let position = visits.length - 1; position >= 0; position--) {
    excess += Number(visits[position]!.isRepeat.skeleton) - DRY_SHARE;
    if (excess > most) [most, from] = [excess, position];
  }
  return visits.length - from >= SHORTEST_DRY_SPELL ? from + 1 : null;
}
