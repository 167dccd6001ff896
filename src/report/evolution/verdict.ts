import { bestOf, pickOf } from '../../analysis/best.ts';
import { callsByPurchase, type Purchase } from '../../analysis/purchases.ts';
import { costOf, totalUsageOf } from '../../analysis/usage.ts';
import { dollars } from '../../common/dollars.ts';
import { groupBy } from '../../common/group-by.ts';
import type { Run } from '../../lineage/run.ts';
import { billOf, endingsOf } from '../findings.ts';
import { counted, formatNumber, percent, shorten, significant, spread } from '../format.ts';
import type { MeasuredRun } from '../measured-run.ts';
import { numberColumns, type Table, type Verdict } from '../section.ts';
import { searchAdviceOf } from './advice.ts';
import { describeAgreement, estimateAgreement } from './estimates.ts';
import { outcomeOf } from './outcome.ts';

const PURCHASES: Readonly<Record<Purchase, string>> = {
  new: 'gave a new program',
  repeat: 'repeated an earlier program',
  failed: 'gave a program that failed',
  unusable: 'could not be used',
  other: 'did other work, such as choosing',
};

/** The run with the best score. Held-out results play no part, so they stay a fair test of it. */
export function leaderOf(runs: readonly MeasuredRun[]): MeasuredRun {
  const scoreOf = ({ run }: MeasuredRun): number => bestOf(run)?.score ?? -Infinity;
  return runs.reduce((leader, measured) => (scoreOf(measured) > scoreOf(leader) ? measured : leader));
}

/** The result first, then what the work bought. Several runs get the best one's result and one table of all. */
export function judgeEvolution(measured: readonly MeasuredRun[]): Verdict {
  const runs = measured.map(({ run }) => run);
  const leader = leaderOf(measured).run;
  const outcome = outcomeOf(leader);
  const agreement = estimateAgreement(runs);
  const usage = totalUsageOf(runs);
  const isAlone = runs.length === 1;
  const which = isAlone ? '' : `Run ${leader.id} did best of ${runs.length}. `;
  return {
    headline: outcome ? which + outcome.headline : 'No program got a score, so there is no result.',
    listings: outcome?.listings,
    comparison: isAlone ? outcome?.comparison : outcome && repeatsTable(runs),
    front: outcome?.front,
    findings: [
      ...endingsOf(measured),
      ...(outcome?.findings ?? []),
      ...describePicks(runs),
      ...(agreement === undefined ? [] : [describeAgreement(agreement)]),
      ...describeWork(measured),
      ...describeCalls(runs),
      ...describeFallbacks(runs),
      ...billOf(usage),
    ],
    advice: searchAdviceOf(runs, leader, outcome),
  };
}

function repeatsTable(runs: readonly Run[]): Table {
  const all = runs.flatMap((run) => outcomeOf(run) ?? []);
  const without = runs.length - all.length;
  return {
    name: 'comparison',
    caption: `The best program of each run${without > 0 ? `, but for ${without} with none` : ''}.`,
    columns: [{ title: '' }, ...numberColumns(`Median (range) of ${counted(all.length, 'run')}`)],
    rows: Object.keys(all[0]!.figures).flatMap((name) => {
      const values = all.flatMap(({ figures }) => figures[name] ?? []);
      return values.length > 0 ? [[name, spread(values, significant)]] : [];
    }),
  };
}

function describePicks(runs: readonly Run[]): string[] {
  const picks = runs.flatMap((run) => {
    const [pick, best] = [pickOf(run), bestOf(run)];
    return pick && best ? { pick, isBest: (pick.score ?? -Infinity) >= best.score } : [];
  });
  const [first] = picks;
  if (!first) return [];
  const right = picks.filter(({ isBest }) => isBest).length;
  if (runs.length > 1)
    return [`The model’s own pick had the best true score in ${right} of ${counted(picks.length, 'run')}.`];
  if (first.isBest) return ['The model’s own pick has the best true score too.'];
  const { program, score } = first.pick;
  return [
    `The model picked a worse program, with ${score === null ? 'no score' : `a true score of ${significant(score)}`}: ${shorten(program, 200)}`,
  ];
}

function describeWork(runs: readonly MeasuredRun[]): string[] {
  const total = (amount: (measured: MeasuredRun) => number): number =>
    runs.reduce((sum, each) => sum + amount(each), 0);
  const made = total(({ run }) => run.candidates.length);
  if (made === 0) return [];
  const repeated = 1 - total(({ measures }) => measures.uniquePrograms) / made;
  const shapes = 1 - total(({ measures }) => measures.uniqueSkeletons) / made;
  const failed = total(({ run }) => run.candidates.filter(({ evaluation }) => evaluation?.ok === false).length);
  return [
    `${counted(made, 'candidate')} took ${counted(
      total(({ run }) => run.evaluations),
      'evaluation',
    )} and ${significant(
      total(({ run }) => run.seconds),
      3,
    )} s: ` +
      `${percent(repeated)} repeated a program, ${percent(shapes)} a shape${failed > 0 ? `, and ${percent(failed / made)} got no score` : ''}.`,
  ];
}

function describeCalls(runs: readonly Run[]): string[] {
  const bought = callsByPurchase(runs);
  const count = [...bought.values()].flat().length;
  if (count === 0) return [];
  const shares = Object.entries(PURCHASES).flatMap(([kind, words]) => {
    const calls = bought.get(kind as Purchase);
    return calls ? `${percent(calls.length / count)} ${words}` : [];
  });
  const wasted = (['repeat', 'failed', 'unusable'] as const).flatMap((kind) => bought.get(kind) ?? []);
  const cost = costOf(wasted);
  return [`Of the model’s replies, ${shares.join(', ')}.${cost ? ` Repeats and errors cost ${dollars(cost)}.` : ''}`];
}

export function describeFallbacks(runs: readonly Run[]): string[] {
  const fallbacks = runs.flatMap((run) => run.fallbacks);
  if (fallbacks.length === 0) return [];
  const where = [...groupBy(fallbacks, ({ operator }) => operator)].map(
    ([name, { length }]) => `${name} ${formatNumber(length)}`,
  );
  return [`A fixed rule stood in for the model ${counted(fallbacks.length, 'time')} (${where.join(', ')}).`];
}
