import { intakeOf } from '../analysis/intake.ts';
import { evolutionSections } from './evolution/sections.ts';
import { dynamicsOf, headlineOf } from './findings.ts';
import { counted, shorten } from './format.ts';
import { isRace, isStudy, type MeasuredRun, nameOf, unitOf } from './measured-run.ts';
import { renderPage } from './page.ts';
import type { Section } from './section.ts';
import { dynamicsOfRun } from './sections/dynamics.ts';
import { overviewSection } from './sections/measures.ts';
import { noveltySection } from './sections/novelty.ts';
import { raceSection } from './sections/race.ts';
import { repeatsSection } from './sections/repeats.ts';
import { settingsSection } from './sections/settings.ts';
import { usageSection } from './sections/usage.ts';
import { verdictSection } from './sections/verdict.ts';
import { studySections } from './study/sections.ts';

const TITLES = {
  chain: 'Mutation chain report',
  evolve: 'Evolution report',
  audit: 'Audit report',
  study: 'Study report',
  race: 'Race report',
};

/** The report on one or more runs, as one HTML file that works offline. */
export async function renderReport(runs: readonly MeasuredRun[], sections?: readonly Section[]): Promise<string> {
  const title = TITLES[isStudy(runs) ? 'study' : isRace(runs) ? 'race' : (runs[0]?.run.command ?? 'chain')];
  return renderPage(title, subtitleOf(runs), sections ?? (await sectionsOf(runs)));
}

/** The report as plain data. */
export async function sectionsOf(runs: readonly MeasuredRun[]): Promise<Section[]> {
  if (isStudy(runs)) return studySections(runs);
  const records = runs.map(({ run }) => run);
  if (records[0]?.command === 'evolve')
    return [verdictSection(runs), ...(await evolutionSections(runs)), settingsSection(records)];
  const moved = runs.filter(({ measures }) => measures.steps > 0);
  const sections = [raceSection(records) ?? verdictSection(runs)];
  const searches = records.filter(intakeOf);
  if (searches.length > 0) sections.push(await repeatsSection(searches));
  if (moved.length > 0) sections.push(await noveltySection(moved));
  for (const [measured, role] of examplesOf(moved)) {
    const introduction =
      runs.length === 1
        ? { heading: 'Dynamics' }
        : {
            heading: `Dynamics of ${nameOf(measured)}${role}`,
            ...(!intakeOf(measured.run) && { lead: headlineOf(measured), prose: dynamicsOf(measured) }),
          };
    sections.push({ ...introduction, ...(await dynamicsOfRun(measured)) });
  }
  sections.push(usageSection(records), settingsSection(records));
  if (runs.length > 1) sections.push(overviewSection(runs));
  return sections;
}

/** The runs to show in detail: all of a few, else the middle and both ends by skeletons found. */
function examplesOf(runs: readonly MeasuredRun[]): [MeasuredRun, string][] {
  if (runs.length <= 3) return runs.map((measured) => [measured, '']);
  const ranked = runs.toSorted((a, b) => a.measures.uniqueSkeletons - b.measures.uniqueSkeletons);
  return [
    [ranked[ranked.length >> 1]!, ', the median by skeletons'],
    [ranked[0]!, ', with the fewest skeletons'],
    [ranked.at(-1)!, ', with the most skeletons'],
  ];
}

function subtitleOf(runs: readonly MeasuredRun[]): string {
  const facts = runs.map(({ run: { settings, language } }) => [
    settings.method,
    settings.input ?? settings.model ?? (!settings.method && settings.operator && `${settings.operator} operator`),
    language.name,
    settings.decoding && `${settings.decoding} decoding`,
  ]);
  const shared = facts[0]?.filter((fact, index) => fact && facts.every((other) => other[index] === fact)) ?? [];
  const steps = runs.reduce((sum, { measures }) => sum + measures.steps, 0);
  const size = `${runs.length === 1 ? '' : `${counted(runs.length, 'run')}, `}${counted(steps, runs[0] ? unitOf(runs[0]) : 'step')}`;
  return [...shared.map((fact) => shorten(String(fact), 120)), size].join(' · ');
}
