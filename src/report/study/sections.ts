import { type Contest, contestsOf } from '../../analysis/study/contests.ts';
import { contendersOf, type Group, inCells, isSubtree } from '../../analysis/study/groups.ts';
import { cellOf } from '../../lineage/study.ts';
import { costSection } from '../evolution/cost.ts';
import { disclosureSection } from '../evolution/disclosure.ts';
import { errorSection } from '../evolution/errors.ts';
import { estimateSections } from '../evolution/estimates.ts';
import { progressSection } from '../evolution/progress.ts';
import { resultSections } from '../evolution/sections.ts';
import { leaderOf } from '../evolution/verdict.ts';
import { type MeasuredRun, nameOf } from '../measured-run.ts';
import type { Section } from '../section.ts';
import { overviewSection } from '../sections/measures.ts';
import { settingsSection } from '../sections/settings.ts';
import { usageSection } from '../sections/usage.ts';
import { verdictSection } from '../sections/verdict.ts';
import { type Chains, cyclesSection } from './cycles.ts';
import { effectsSection } from './effects.ts';
import { exampleSections } from './examples.ts';
import { featuredOf } from './featured.ts';
import { studyNoveltySection } from './novelty.ts';
import { rankingSection } from './ranking.ts';
import { cellsSection, resultsSection } from './tables.ts';

type Measured = (group: Pick<Group, 'runs'>) => MeasuredRun[];

/** The whole report on a study. Where it has several problems, each gets its own sections. */
export async function studySections(measured: readonly MeasuredRun[]): Promise<Section[]> {
  const runs = measured.map(({ run }) => run);
  const byRun = new Map(measured.map((each) => [each.run, each]));
  const measuredOf: Measured = (group) => group.runs.map((run) => byRun.get(run)!);
  const contests = contestsOf(runs, contendersOf);
  const isEvolution = inCells(runs)[0]!.command === 'evolve';
  // The whole ranking follows the verdict.
  const sections: Section[] = [{ ...verdictSection(measured), tables: [] }];
  for (const [index, contest] of contests.entries()) {
    const own = [await rankingSection(contest), ...(await (isEvolution ? searches : chains)(contest, measuredOf))];
    sections.push(...(contests.length > 1 ? own.map((section) => ofProblem(section, contest.problem, index)) : own));
  }
  const busiestFirst = runs.toSorted(
    (a, b) => Number(!cellOf(a)) - Number(!cellOf(b)) || b.calls.length - a.calls.length,
  );
  const closing = isEvolution ? disclosureSection(busiestFirst) : usageSection(runs);
  return [
    ...sections,
    closing,
    cellsSection(runs),
    settingsSection(runs),
    ...(isEvolution ? [] : [overviewSection(measuredOf({ runs: inCells(runs) }))]),
  ];
}

function ofProblem({ heading, figures, tables, ...rest }: Section, problem: string, index: number): Section {
  const renamed = <Part extends { name: string }>(part: Part): Part => ({
    ...part,
    name: `problem-${index + 1}-${part.name}`,
  });
  return { ...rest, heading: `${problem}: ${heading}`, figures: figures?.map(renamed), tables: tables?.map(renamed) };
}

async function chains(contest: Contest, measuredOf: Measured): Promise<Section[]> {
  const runs = contest.entrants.flatMap((entrant) => entrant.runs);
  const moved = measuredOf({ runs }).filter(({ measures }) => measures.steps > 0);
  if (moved.length === 0) return [];
  const featured = featuredOf(contest);
  const { horizon } = contest.criterion;
  const isComplete = ({ run }: MeasuredRun): boolean => run.status === 'complete';
  const groups = featured.groups
    .map((group): Chains => ({ label: group.label, chains: bySkeletons(measuredOf(group).filter(isComplete)) }))
    .filter((group) => group.chains.length > 0);
  const isByModel = ({ run }: MeasuredRun): boolean => !isSubtree(run);
  const examples = bySkeletons(preferring(preferring(moved, isByModel), isComplete));
  const skeletonsOf = (group: Chains): number => middleOf(group.chains).measures.uniqueSkeletons;
  const typical = middleOf(
    preferring(groups, (group) => group.chains.some(isByModel)).toSorted((a, b) => skeletonsOf(a) - skeletonsOf(b)),
  );
  return [
    ...(await effectsSection(runs, horizon)),
    await studyNoveltySection(runs, featured, horizon),
    ...(groups.length > 0 ? [await cyclesSection(groups, typical)] : []),
    ...(await exampleSections(middleOf(examples), examples)),
  ];
}

async function searches(contest: Contest, measuredOf: Measured): Promise<Section[]> {
  const { groups, note } = featuredOf(contest);
  const progress = await progressSection(groups.filter(({ runs }) => runs.some((run) => run.candidates.length > 0)));
  const winner = contest.places[0] && leaderOf(measuredOf(contest.places[0].entrant));
  const ofWinner = (section: Section): Section => ({ ...section, heading: `${section.heading}: ${nameOf(winner!)}` });
  return [
    ...(progress.figures?.length ? [{ ...progress, prose: [...note, ...(progress.prose ?? [])] }] : []),
    await costSection(groups, contest.entrants),
    await errorSection(groups),
    ...(await estimateSections(groups)),
    ...(winner ? (await resultSections(winner.run)).map(ofWinner) : []),
    resultsSection(contest),
  ];
}

const middleOf = <T>(items: readonly T[]): T => items[items.length >> 1]!;

const bySkeletons = (runs: readonly MeasuredRun[]): MeasuredRun[] =>
  runs.toSorted((a, b) => a.measures.uniqueSkeletons - b.measures.uniqueSkeletons);

/** Those that pass the test, or all where none does. */
const preferring = <T>(items: readonly T[], test: (item: T) => boolean): readonly T[] =>
  items.some(test) ? items.filter(test) : items;
