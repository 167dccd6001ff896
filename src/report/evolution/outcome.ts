import { bestOf, resultsOf, scoreOf } from '../../analysis/best.ts';
import type { BestNote } from '../../lineage/notes.ts';
import type { Run } from '../../lineage/run.ts';
import { formatNumber, significant } from '../format.ts';
import { isCode } from '../measured-run.ts';
import type { Verdict } from '../section.ts';
import { agentOutcome } from './agent.ts';
import { formulaOutcome } from './formula.ts';

/** What one search found, in the terms of its problem. */
export interface Outcome extends Pick<Verdict, 'headline' | 'listings' | 'comparison' | 'front'> {
  /** The numbers by which repeats are compared, by name. */
  readonly figures: Readonly<Record<string, number | null | undefined>>;
  readonly findings?: readonly string[];
  readonly advice?: readonly string[];
  /** Whether more search is unlikely to gain anything. */
  readonly hasLevelled?: boolean;
}

/** Undefined where no program got a score. */
export function outcomeOf(run: Run): Outcome | undefined {
  const best = bestOf(run);
  if (!best) return undefined;
  const { regression, forage } = resultsOf(run);
  if (regression) return formulaOutcome(regression, best);
  return forage ? agentOutcome(forage, best) : programOutcome(run, best);
}

function programOutcome(run: Run, best: BestNote): Outcome {
  const { bestFile } = resultsOf(run) as { bestFile?: string };
  const inFile = bestFile ? [{ title: 'Best', text: bestFile }] : [];
  return {
    headline: gainOf(run, best),
    listings: isCode(run) ? inFile : [{ title: 'Best', text: best.program }],
    figures: { 'Best score': best.score },
  };
}

function gainOf(run: Run, { id, score }: BestNote): string {
  // A checkpoint's programs are starts too, and what they had reached is no gain of this run.
  const starts = run.candidates.filter(({ operator }) => operator === 'start');
  const start = starts.reduce(
    (one, other) => ((scoreOf(other) ?? -Infinity) > (scoreOf(one!) ?? -Infinity) ? other : one),
    starts[0],
  );
  const from = start && scoreOf(start);
  const origin = start === starts[0] ? 'the start' : 'the checkpoint';
  // Enough digits to tell the two apart.
  const digits = [6, 10].find((count) => from === undefined || significant(from, count) !== significant(score, count));
  const reached = `The best program scores ${significant(score, digits ?? 16)}`;
  if (!start) return `${reached}.`;
  if (from === undefined) return `${reached}, where the start got no score.`;
  if (starts.some((one) => one.id === id) || score <= from)
    return `No program beat ${origin}, which scores ${significant(from, 6)}.`;
  const gain = (score - from) / Math.abs(from);
  const share = gain < 0.1 ? `${significant(100 * gain, 2)}%` : `${formatNumber(100 * gain)}%`;
  return `${reached}, up ${from === 0 ? '' : `${share} `}from ${origin}’s ${significant(from, digits ?? 16)}.`;
}
