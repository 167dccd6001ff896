import { type Depth, type Gains, gainsOf } from '../analysis/gains.ts';
import { type ApartKind, intakeOf } from '../analysis/intake.ts';
import { type Repeats, repeatsBy, repeatsOf, SAMENESS, type Sameness, visitsOf } from '../analysis/repeats.ts';
import { dollars } from '../common/dollars.ts';
import { groupBy } from '../common/group-by.ts';
import type { Run } from '../lineage/run.ts';
import { MOST_SUGGESTIONS } from './findings.ts';
import { counted, formatNumber, formatScore, percent, shorten } from './format.ts';
import { numberColumns, type Table } from './section.ts';

export interface AuditVerdict {
  readonly headline: string;
  readonly comparison: Table;
  readonly findings: readonly string[];
  readonly advice: readonly string[];
}

interface Audited {
  readonly run: Run;
  readonly repeats: Repeats;
  readonly gains: Gains;
}

export const SAMENESS_NAMES: Readonly<Record<Sameness, string>> = {
  exact: 'Same text',
  canonical: 'Same but for layout',
  skeleton: 'Same skeleton',
};
export const DEPTH_NAMES: Readonly<Record<Depth, string>> = {
  unchanged: 'no change',
  layout: 'layout only',
  details: 'names and literals only',
  structure: 'structure',
  'no-parent': 'written afresh or parent lost',
};
export const APART_NAMES: Readonly<Record<ApartKind, string>> = {
  copies: 'copied by the tool',
  noCode: 'with no program from the model',
  unparsed: 'whose code does not parse',
  codeNotSaved: 'whose code was not saved',
  loggedTwice: 'logged twice',
  unreadable: 'that could not be read',
};
const GRADE_NAMES = {
  short: 'Too short to tell',
  few: 'Few repeats',
  some: 'Some repeats',
  many: 'Many repeats',
  dry: 'Ran dry',
};
type Grade = keyof typeof GRADE_NAMES;

const FEWEST_PROGRAMS = 20;
/** Percentages of repeated skeletons in published runs. */
const [USUAL_AT_MOST, POOR_AT_LEAST] = [12, 26];
const YARDSTICK = `In published runs, strong models asked for free changes mostly repeated 0 to ${USUAL_AT_MOST}% of skeletons, and a small model or a "change 10%" prompt ${POOR_AT_LEAST} to 40%.`;
const MOST_DETAILED_RUNS = 3;

export const shareOf = (part: number, whole: number): string => `${formatNumber(part)} (${percent(part / whole)})`;
export const inputOf = ({ settings, id }: Run): string => String(settings.input ?? `run ${id}`);
const numberOf = ({ run }: Pick<Audited, 'run'>): string => `Run ${run.id}`;

/** The verdict on the audited searches among the runs; undefined if there are none. */
export function auditVerdict(runs: readonly Run[]): AuditVerdict | undefined {
  const audited = runs
    .filter(intakeOf)
    .map((run) => ({ run, repeats: repeatsOf(run), gains: gainsOf(run.candidates) }));
  const [first] = audited;
  if (!first) return undefined;
  const findings = audited.flatMap((each) => {
    const lines = [...(audited.length > MOST_DETAILED_RUNS ? [] : findingsOf(each)), ...limitsOf(each)];
    if (runs.length === 1) return lines;
    return `${numberOf(each)}, ${inputOf(each.run)}. ${[headlineOf(each.repeats), ...lines].join(' ')}`;
  });
  const grades = audited.map(({ repeats }) => gradeOf(repeats));
  const tally = [...groupBy(grades, (grade) => grade)].map(
    ([grade, { length }]) => `${GRADE_NAMES[grade]}: ${length} of ${grades.length} searches.`,
  );
  return {
    headline: audited.length === 1 ? headlineOf(first.repeats) : tally.join(' '),
    comparison: comparisonOf(audited),
    findings: [...findings, ...(grades.some((grade) => grade !== 'short') ? [YARDSTICK] : [])],
    advice: audited
      .flatMap((each) => adviceOf(each).map((line) => (runs.length > 1 ? `${numberOf(each)}: ${line}` : line)))
      .slice(0, MOST_SUGGESTIONS),
  };
}

function gradeOf({ programs, skeleton, driedUpAt }: Repeats): Grade {
  const share = Math.round((100 * skeleton) / programs);
  if (programs < FEWEST_PROGRAMS) return 'short';
  if (driedUpAt !== null) return 'dry';
  if (share <= USUAL_AT_MOST) return 'few';
  return share < POOR_AT_LEAST ? 'some' : 'many';
}

function headlineOf(repeats: Repeats): string {
  const { programs, skeleton, isFloor } = repeats;
  const grade = gradeOf(repeats);
  const among = counted(programs, isFloor ? 'surviving program' : 'program');
  const found = `${formatNumber(skeleton)} of ${among} (${percent(skeleton / programs)}) repeated an earlier skeleton`;
  return `${GRADE_NAMES[grade]}: ${found}${grade === 'few' ? ', which is usual for a healthy run' : ''}.`;
}

function comparisonOf(audited: readonly Audited[]): Table {
  return {
    name: 'comparison',
    caption: 'Programs that repeated an earlier one. Each column includes the one before it.',
    columns: [{ title: '' }, ...numberColumns('Programs', ...Object.values(SAMENESS_NAMES))],
    rows: audited.map(({ run, repeats }) => [
      audited.length === 1 ? intakeOf(run)!.tool : `${numberOf({ run })}, ${intakeOf(run)!.tool}`,
      formatNumber(repeats.programs),
      ...SAMENESS.map((level) => shareOf(repeats[level], repeats.programs)),
    ]),
  };
}

/** What the run did with its programs and its money. */
function findingsOf({ repeats, gains }: Audited): string[] {
  const { programs, canonical, skeleton, cost, driedUpAt } = repeats;
  const [first, best] = [gains.bests[0], gains.bests.at(-1)];
  const rise = first && best ? best.score - first.score : 0;
  const sources = [...gains.byDepth]
    .filter(([, { gain }]) => gain > 0)
    .sort((a, b) => b[1].gain - a[1].gain)
    .map(([depth, { gain }]) => `${DEPTH_NAMES[depth]} ${percent(gain / rise)}`);
  return [
    canonical > 0 && `${counted(canonical, 'program')} repeated earlier code, comments and layout aside.`,
    skeleton > canonical &&
      `${counted(skeleton - canonical, 'program')} gave an earlier skeleton new names or literals, which can be useful tuning.`,
    cost &&
      `Of the ${dollars(cost.programs)} that the programs cost, ${percent(cost.canonical / cost.programs)} bought a program already seen, and ${percent(cost.skeleton / cost.programs)} a skeleton already seen.`,
    driedUpAt !== null &&
      `Novelty dried up at program ${formatNumber(driedUpAt)} of ${formatNumber(programs)}: from there on, over three in four skeletons were repeats${best && best.at >= driedUpAt ? ', though the best score still rose' : ''}.`,
    driedUpAt === null && !repeats.isFloor && programs >= FEWEST_PROGRAMS && 'Novelty had not dried up by the end.',
    !best && 'No score is on record, so gains cannot be told.',
    best && rise === 0 && `No program beat the first score, ${formatScore(best.score)}.`,
    first &&
      best &&
      rise > 0 &&
      `The best score rose from ${formatScore(first.score)} to ${formatScore(best.score)}, reached by program ${formatNumber(best.at)}. The rise by kind of change: ${sources.join(', ')}.`,
    noiseOf(gains) > 0 &&
      `${counted(noiseOf(gains), 'new best')} had the same code as the parent, so the evaluator is noisy.`,
  ].filter((line) => typeof line === 'string');
}

function noiseOf({ byDepth }: Gains): number {
  return (byDepth.get('unchanged')?.newBests ?? 0) + (byDepth.get('layout')?.newBests ?? 0);
}

/** What the counts leave out. */
function limitsOf({ run }: Audited): string[] {
  const { apart, orphans, isSurvivorsOnly, remarks } = intakeOf(run)!;
  const { unreadable, ...rows } = apart;
  const kinds = Object.entries(rows)
    .filter(([, ids]) => ids.length > 0)
    .map(([kind, ids]) => `${counted(ids.length, 'row')} ${APART_NAMES[kind as ApartKind]}`);
  const starts = run.candidates.filter(({ operator }) => operator === 'start').length;
  return [
    isSurvivorsOnly && 'Checkpoints hold survivors only, so these counts are a floor: the run may have repeated more.',
    kinds.length > 0 && `Counted apart, and not as repeats: ${kinds.join('; ')}.`,
    unreadable.length > 0 &&
      `${counted(unreadable.length, 'file or line', 'files or lines')} could not be read, such as ${shorten(unreadable[0]!, 300).replace(/\.$/, '')}.`,
    orphans.length > 0 && `The parent of ${counted(orphans.length, 'row')} is not in the files.`,
    starts > 1 && `There are ${starts} different starts, so the files may mix runs, or go on from an earlier one.`,
    run.language.name === 'text' && 'The code was compared as plain text, so a new comment or name counts as a change.',
    ...remarks,
  ].filter((line) => line !== false);
}

function adviceOf({ run, repeats, gains }: Audited): string[] {
  const { programs, canonical, apart, driedUpAt, isFloor } = repeats;
  const unusable = apart!.noCode + apart!.unparsed;
  const grade = gradeOf(repeats);
  const models = repeatsBy(visitsOf(run), 'model')
    .filter(([, counts]) => counts.programs >= FEWEST_PROGRAMS)
    .map(([name, counts]) => ({ name: shorten(String(name), 60), share: counts.skeleton / counts.programs }))
    .sort((a, b) => b.share - a.share);
  const [worst, least] = [models[0], models.at(-1)];
  return [
    unusable >= 0.2 * (programs + unusable) &&
      `A stronger model or a plainer reply format: ${percent(unusable / (programs + unusable))} of replies gave no usable program.`,
    worst &&
      least &&
      100 * worst.share >= POOR_AT_LEAST &&
      worst.share >= 2 * least.share &&
      `Less weight on ${worst.name}, which repeated ${percent(worst.share)} of skeletons where ${least.name} repeated ${percent(least.share)}.`,
    driedUpAt !== null && gains.bests.every(({ at }) => at < driedUpAt) && 'A shorter run: its dry end gained nothing.',
    ['many', 'dry'].includes(grade) &&
      'ramify chain --start YOUR_PROGRAM with another --model or --instruction, to find a pair that keeps exploring.',
    grade !== 'short' &&
      canonical >= 0.1 * programs &&
      'ramify evolve, which does not evaluate again a program that differs only in comments or layout.',
    noiseOf(gains) > 0 && 'Evaluate the best program again: part of its lead may be luck.',
    isFloor && 'For the whole history, set evolution_trace.enabled and include_code in the next OpenEvolve run.',
  ].filter((line) => typeof line === 'string');
}
