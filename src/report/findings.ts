import type { Attractor } from '../analysis/attractor.ts';
import { LEVELS, type Level } from '../analysis/trace.ts';
import type { Usage } from '../analysis/usage.ts';
import { dollars } from '../common/dollars.ts';
import { groupBy } from '../common/group-by.ts';
import { cellOf } from '../lineage/study.ts';
import { counted, formatNumber, median, percent, plainLine, shorten } from './format.ts';
import { baselineAtEnd, type MeasuredRun, nameOf, unitOf } from './measured-run.ts';
import { hasDriedUp, PATTERN_NAMES, type Pattern, patternOf } from './pattern.ts';

/** Most chains of "Mutation Without Variation" levelled off within 50 to 100 steps. */
export const TELLING_STEPS = 100;
export const MOST_SUGGESTIONS = 3;
const LONGEST_REASON = 260;

export function attractorName({ period }: Attractor): string {
  return period === 1 ? 'fixed point' : `${period}-cycle`;
}

export function headlineOf(measured: MeasuredRun): string {
  const { steps, uniquePrograms, uniqueSkeletons, novelty, growth } = measured.measures;
  const [programs, shapes] = [counted(uniquePrograms, 'program'), counted(uniqueSkeletons, 'shape')];
  const found = `${counted(steps, 'step')} visited ${programs} of ${shapes}`;
  const period = novelty.program.attractor?.period;
  const baseline = baselineAtEnd(measured, 'skeleton');
  const beside = baseline ? `, where subtree mutation visits ${counted(Math.round(baseline.mean), 'shape')}` : '';
  const headlines: Record<Pattern, string> = {
    empty: 'No steps were taken, so there is nothing to judge.',
    short: `Too short to tell: ${found}.`,
    stuck: `Stuck ${period === 1 ? 'on one program' : `in a loop of ${period} programs`}: ${found}${beside}.`,
    circles: `Walks in circles: ${found}${beside}.`,
    details: `Changes details, but seldom the shape: ${found}${beside}.`,
    grows: `Finds new shapes mainly by growing, from ${growth.startSize} to ${growth.largestSize} tokens: ${found}.`,
    partly: `Explores a little, and often repeats itself: ${found}${beside}.`,
    explores: `Explores: ${found}${beside}.`,
  };
  return headlines[patternOf(measured)];
}

/** How one run got where it did. */
export function dynamicsOf(measured: MeasuredRun): string[] {
  const { novelty, growth } = measured.measures;
  const { undoRate, unchangedRate } = novelty.program;
  const pattern = patternOf(measured);
  const held = LEVELS.find((level) => novelty[level].attractor);
  const dry = LEVELS.filter((level) => hasDriedUp(measured, level)).map((level) => {
    const last = novelty[level].lastNewStep;
    return last === 0 ? `No step found a new ${nounOf(level)}.` : `No new ${nounOf(level)} came after step ${last}.`;
  });
  return [
    held && holdOf(novelty[held].attractor!, held),
    dry.join(' '),
    pattern !== 'stuck' && undoRate >= 0.25 && `${percent(undoRate)} of steps undid the step before.`,
    pattern !== 'stuck' && unchangedRate >= 0.25 && `${percent(unchangedRate)} of steps returned the parent unchanged.`,
    pattern === 'grows' &&
      `${percent(growth.newShapesLarger)} of new shapes were larger than their parent, so the counts overstate variety.`,
  ].filter((line): line is string => Boolean(line));
}

const nounOf = (level: Level): string => (level === 'program' ? 'program' : 'shape');

function holdOf(attractor: Attractor, level: Level): string {
  const { period, enteredAt, leftAt, share } = attractor;
  const subject = period === 1 ? `One ${nounOf(level)} (a fixed point)` : `A ${period}-cycle of ${nounOf(level)}s`;
  const from = enteredAt === 0 ? 'the start' : `step ${enteredAt}`;
  const until = leftAt === null ? 'the end' : `step ${leftAt - 1}`;
  return `${subject} held the chain from ${from} to ${until}, and took ${percent(share)} of all steps.`;
}

/** The runs by pattern, the most common first. */
export function byPattern(runs: readonly MeasuredRun[]): [Pattern, MeasuredRun[]][] {
  return [...groupBy(runs, patternOf)].sort((a, b) => b[1].length - a[1].length);
}

export function summaryOf(runs: readonly MeasuredRun[]): { headline: string; dynamics: string[] } {
  const groups = byPattern(runs);
  const shares = groups.map(
    ([pattern, { length }]) =>
      `${PATTERN_NAMES[pattern]} (${length === runs.length ? 'all' : `${length} of`} ${runs.length} runs)`,
  );
  const held = LEVELS.map((level) => runs.filter(({ measures }) => measures.novelty[level].attractor).length);
  const named = groups.map(
    ([pattern, group]) => `${PATTERN_NAMES[pattern]}: ${shorten(group.map(nameOf).join(', '), 160)}`,
  );
  return {
    headline: `${capitalised(shares.join('; '))}. The median run took ${counted(median(runs.map(({ measures }) => measures.steps)), 'step')}.`,
    dynamics: [
      ...(groups.length > 1 && runs.length <= 10 ? [capitalised(`${named.join('; ')}.`)] : []),
      ...(held.some(Boolean)
        ? [`A fixed point or cycle held the programs of ${counted(held[0]!, 'run')} and the shapes of ${held[1]}.`]
        : []),
    ],
  };
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Runs that did not finish, with the first reason for each way of ending. */
export function endingsOf(runs: readonly MeasuredRun[]): string[] {
  const verbs = { failed: 'failed', stopped: 'stopped early', unfinished: 'did not finish' };
  return Object.entries(verbs).flatMap(([status, verb]) => {
    const ended = runs.filter(({ run }) => run.status === status);
    const [first] = ended;
    if (!first) return [];
    const which = `${ended.length > 1 ? '; the first' : ''} (${nameOf(first)})`;
    const subject =
      runs.length === 1
        ? `The run ${verb} after ${counted(first.measures.steps, unitOf(first))}`
        : `${ended.length} of ${runs.length} runs ${verb}${first.run.reason || ended.length === 1 ? which : ''}`;
    return first.run.reason ? `${subject}: ${shorten(plainLine(first.run.reason), LONGEST_REASON)}` : `${subject}.`;
  });
}

export function hasManyRejections({ rejected, calls }: Usage): boolean {
  return calls > 0 && rejected >= 0.2 * calls;
}

/** What limits the verdict. */
export function caveatsOf(runs: readonly MeasuredRun[], usage: Usage): string[] {
  const steps = median(runs.map(({ measures }) => measures.steps));
  const rejected = new Set<string>(runs.flatMap(({ run }) => run.rejections.map(({ kind }) => kind)));
  const kinds = Object.entries(usage.failures)
    .filter(([kind]) => rejected.has(kind))
    .map(([kind, count]) => `${formatNumber(count)} ${kind}`);
  // A study's cells may differ in their model on purpose.
  const cells = [...groupBy(runs, ({ run }) => cellOf(run)?.index).values()];
  const writers = cells
    .map((cell) => new Set(cell.flatMap(({ run }) => run.candidates.flatMap(({ model }) => model ?? []))))
    .find(({ size }) => size > 1);
  return [
    hasManyRejections(usage) &&
      `${formatNumber(usage.rejected)} of ${counted(usage.calls, 'reply', 'replies')} could not be used (${kinds.slice(0, 3).join(', ')}).`,
    writers &&
      `The steps${cells.length > 1 ? ' of a cell' : ''} come from ${writers.size} models: ${shorten([...writers].join(', '), 120)}.`,
    steps > 0 &&
      steps < TELLING_STEPS &&
      'So short a run proves little: models often settle into a loop only after 50 to 100 steps.',
    steps > 0 &&
      runs.some(({ run }) => run.settings.decoding === 'grammar') &&
      'Decoding followed a grammar, so this is not comparable with "Mutation Without Variation".',
  ].filter((line): line is string => Boolean(line));
}

export function billOf({ calls, tokens, cost }: Usage): string[] {
  if (calls === 0) return [];
  const used = `${formatNumber(tokens.input)} tokens in and ${formatNumber(tokens.output)} out`;
  return [`${counted(calls, 'model call')}, ${used}, cost ${dollars(cost)}.`];
}
