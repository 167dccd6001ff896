import { type Contest, contestsOf } from '../../analysis/study/contests.ts';
import { cellsOf, contendersOf, isSubtree } from '../../analysis/study/groups.ts';
import { totalUsageOf } from '../../analysis/usage.ts';
import { cellOf } from '../../lineage/study.ts';
import { describeFallbacks } from '../evolution/verdict.ts';
import { billOf, caveatsOf, endingsOf, summaryOf } from '../findings.ts';
import { counted, shorten } from '../format.ts';
import type { MeasuredRun } from '../measured-run.ts';
import type { Verdict } from '../section.ts';
import { formatResult, rankingTable, titleOf } from './ranking.ts';

const MOST_ROWS = 10;
const LONGEST_LABEL = 30;
const MOST_NAMED = 3;

/** Who leads and how surely, then what the ranking leaves out. */
export function judgeStudy(measured: readonly MeasuredRun[]): Verdict {
  const runs = measured.map(({ run }) => run);
  const contests = contestsOf(runs, contendersOf);
  const [contest] = contests as [Contest];
  const usage = totalUsageOf(runs);
  const table = rankingTable(contest, LONGEST_LABEL);
  const hidden = table.rows.length - MOST_ROWS;
  const rest = hidden > 0 ? [['', '', `and ${hidden} more in the report`, '', '', '', '']] : [];
  const [headline, ...others] = contests.map((each) => (each.problem && `${each.problem}: `) + headlineOf(each));
  const isPooled = contests.flatMap(({ entrants }) => entrants).length < cellsOf(runs).length;
  const byModel = measured.filter(({ run }) => cellOf(run) && run.isChain && !isSubtree(run));
  const finished = byModel.filter(({ run }) => run.status === 'complete');
  const isOpen = runs.some(({ status }) => status !== 'complete');
  const needed = Math.max(0, ...contests.filter(lacksRepeats).map(({ repeatsNeeded }) => repeatsNeeded));
  return {
    headline: headline!,
    ...(contest.places.length > 0 && { comparison: { ...table, rows: [...table.rows.slice(0, MOST_ROWS), ...rest] } }),
    findings: [
      ...others,
      ...modelLeader(contest),
      ...(isPooled ? ['Cells that differ only in their start or seed are pooled.'] : []),
      ...(finished.length > 1 ? [`The model’s complete chains: ${summaryOf(finished).headline}`] : []),
      ...endingsOf(measured),
      ...leftOut(contests),
      ...(byModel.length > 0 ? caveatsOf(byModel, usage) : []),
      ...describeFallbacks(runs),
      ...billOf(usage),
    ],
    advice: [
      ...(isOpen ? ['ramify resume, to finish the study.'] : []),
      ...(needed > 0 && !isOpen
        ? [`More --repeats, or fewer cells: to tell so many apart takes at least ${needed} repeats of each.`]
        : []),
    ],
  };
}

const lacksRepeats = ({ comparisons }: Contest): boolean =>
  comparisons.some(({ outcome }) => outcome === 'too few repeats');

function headlineOf(contest: Contest): string {
  const { places, comparisons, criterion } = contest;
  const [first] = places;
  if (!first) return 'No run has finished, so there is nothing to rank.';
  const { label } = first.entrant;
  const result = `${titleOf(contest)}: ${formatResult(first.centre, contest)}`;
  if (places.length === 1) return `Only “${label}” has a result (${result}), so there is nothing to compare.`;
  const tests = comparisons.filter((test) => test.first === first.entrant);
  const open = tests.filter(({ outcome }) => outcome !== 'ahead');
  const lead = `“${label}” ${places[1]!.rank === 1 ? 'shares the lead' : 'leads'}${criterion.horizon ? ' so far' : ''} (${result})`;
  if (open.length === 0) return `${lead}, clearly ahead of ${tests.length === 1 ? 'the other' : 'all the others'}.`;
  const areTooFew = open.every(({ outcome }) => outcome === 'too few repeats');
  if (areTooFew && open.length === tests.length) return `Too few repeats to tell: ${lead}, but that may be chance.`;
  const rivals =
    open.length > MOST_NAMED
      ? `${open.length} of the others`
      : open.map(({ second }) => `“${second.label}”`).join(' or ');
  return `${lead}, but ${areTooFew ? 'there are too few repeats to tell it' : 'cannot be told apart'} from ${rivals}.`;
}

/** Where the classical operator leads, the question of the best model or instruction is still open. */
function modelLeader(contest: Contest): string[] {
  const { places, comparisons } = contest;
  const models = places.filter(({ entrant }) => !entrant.runs.some(isSubtree));
  const [first] = models;
  if (models.length < 2 || first === places[0]) return [];
  const beaten = comparisons.filter(
    (test) => test.first === first!.entrant && test.outcome === 'ahead' && !test.second.runs.some(isSubtree),
  );
  return [
    `With a model, “${first!.entrant.label}” does best (${formatResult(first!.centre, contest)}), ${beaten.length > 0 ? `clearly ahead of ${beaten.length} of` : 'but is not shown to beat any of'} the other ${models.length - 1}.`,
  ];
}

function leftOut(contests: readonly Contest[]): string[] {
  const left = contests.flatMap(({ entrants, criterion }) =>
    entrants.flatMap(({ label, runs, values }) =>
      runs
        .filter((run) => criterion.read(run) === undefined)
        .map(({ status }) => ({ label, isFlattered: status === 'failed' && values.length > 0 })),
    ),
  );
  if (left.length === 0) return [];
  const failing = [...new Set(left.filter(({ isFlattered }) => isFlattered).map(({ label }) => `“${label}”`))];
  const bias = failing.length > 0 ? ` Leaving out failures may flatter ${shorten(failing.join(', '), 160)}.` : '';
  return [`The ranking leaves out ${counted(left.length, 'run')} that did not get far enough.${bias}`];
}
