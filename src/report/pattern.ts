import type { Level } from '../analysis/trace.ts';
import { isTyped } from '../language/typed/tree.ts';
import { baselineAtEnd, type MeasuredRun } from './measured-run.ts';

/** What a run did, in a word. */
export type Pattern = 'empty' | 'short' | 'stuck' | 'circles' | 'details' | 'grows' | 'partly' | 'explores';

export const PATTERN_NAMES: Readonly<Record<Pattern, string>> = {
  empty: 'no steps',
  short: 'too short to tell',
  stuck: 'stuck',
  circles: 'walks in circles',
  details: 'changes details only',
  grows: 'grows',
  partly: 'explores a little',
  explores: 'explores',
};

const FEWEST_STEPS = 10;
const POOR_REACH = 0.5;
const GOOD_REACH = 0.75;
/** New states a step of subtree mutation in "Mutation Without Variation": the yardstick where no baseline was run. */
const USUAL_NOVELTY: Readonly<Record<Level, number>> = { program: 0.9, skeleton: 0.47 };
const MOSTLY_GROWTH = 0.8;

export function patternOf(measured: MeasuredRun): Pattern {
  const { steps, novelty, growth } = measured.measures;
  if (steps === 0) return 'empty';
  if (steps < FEWEST_STEPS) return 'short';
  if (novelty.program.attractor?.leftAt === null) return 'stuck';
  const [programs, skeletons] = [reachOf(measured, 'program'), reachOf(measured, 'skeleton')];
  if (programs < POOR_REACH || hasDriedUp(measured, 'program')) return 'circles';
  if (skeletons < POOR_REACH || hasDriedUp(measured, 'skeleton')) return 'details';
  // Under a depth limit, which subtree mutation and the exploring operator always have, a small start grows only at first.
  const { operator, maxDepth } = measured.run.settings;
  const isUnbounded =
    maxDepth === undefined && !(isTyped(measured.language) && (operator === 'subtree' || operator === 'explore'));
  if (isUnbounded && growth.newShapesLarger >= MOSTLY_GROWTH && growth.largestSize >= 2 * growth.startSize) {
    return 'grows';
  }
  return Math.min(programs, skeletons) < GOOD_REACH ? 'partly' : 'explores';
}

/** Whether the last third of a run, and at least 30 steps, found nothing new. */
export function hasDriedUp({ measures }: MeasuredRun, level: Level): boolean {
  return measures.steps - measures.novelty[level].lastNewStep >= Math.max(30, measures.steps / 3);
}

/** New states as a share of the baseline's. A run inside the baseline's band is not behind it. */
function reachOf(measured: MeasuredRun, level: Level): number {
  const { novelty, graphs } = measured.measures;
  const baseline = baselineAtEnd(measured, level);
  if (!baseline) return (1 - novelty[level].revisitRate) / USUAL_NOVELTY[level];
  const { nodes } = graphs[level];
  return nodes >= baseline.low && nodes > 1 ? 1 : (nodes - 1) / Math.max(1, baseline.mean - 1);
}
