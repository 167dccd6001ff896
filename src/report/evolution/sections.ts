import { bestOf, resultsOf } from '../../analysis/best.ts';
import type { Run } from '../../lineage/run.ts';
import type { MeasuredRun } from '../measured-run.ts';
import type { Section } from '../section.ts';
import { dynamicsOfRun } from '../sections/dynamics.ts';
import { noveltySection } from '../sections/novelty.ts';
import { repeatsSection } from '../sections/repeats.ts';
import { agentSection } from './agent.ts';
import { ancestrySection } from './ancestry.ts';
import { costSection } from './cost.ts';
import { disclosureSection } from './disclosure.ts';
import { errorSection } from './errors.ts';
import { estimateSections } from './estimates.ts';
import { formulaSection } from './formula.ts';
import { progressSection } from './progress.ts';
import { leaderOf } from './verdict.ts';

/** All between the verdict and the settings. Of several runs, the best is shown in detail. */
export async function evolutionSections(measured: readonly MeasuredRun[]): Promise<Section[]> {
  const runs = measured.map(({ run }) => run);
  const groups = [{ label: String(runs[0]!.settings.method ?? 'search'), runs }];
  const moved = measured.filter(({ measures }) => measures.steps > 0);
  const leader = leaderOf(measured);
  const ofLeader = (section: Section): Section =>
    runs.length === 1 ? section : { ...section, heading: `${section.heading} (run ${leader.run.id})` };
  const sections = (await resultSections(leader.run)).map(ofLeader);
  if (moved.length > 0) sections.push(await progressSection(groups));
  sections.push(...(await estimateSections(groups)), await costSection(groups), await errorSection(groups));
  if (moved.length > 0) {
    const repeats = await repeatsSection(moved.map(({ run }) => run));
    // The best score is already drawn under "Progress".
    const figures = repeats.figures?.filter(({ name }) => !name.startsWith('best-so-far'));
    sections.push({ ...repeats, figures }, await noveltySection(moved));
  }
  if (moved.includes(leader)) sections.push(ofLeader({ heading: 'Convergence', ...(await dynamicsOfRun(leader)) }));
  return [...sections, disclosureSection(runs)];
}

/** What one search found, and where that came from. */
export async function resultSections(run: Run): Promise<Section[]> {
  const { regression, forage } = resultsOf(run);
  const best = bestOf(run);
  return [
    ...(regression ? [await formulaSection(regression)] : []),
    ...(forage ? [agentSection(forage)] : []),
    ...(best ? [await ancestrySection(run, best)] : []),
  ];
}
