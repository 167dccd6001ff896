import type { BestNote } from '../../lineage/notes.ts';
import type { Run } from '../../lineage/run.ts';
import { bestOf, resultsOf } from '../best.ts';
import type { Yardstick } from '../statistics/ranking.ts';
import { quantileOf } from '../statistics.ts';
import { type Level, traceOf, uniqueCurve } from '../trace.ts';
import { cellsOf } from './groups.ts';

/** What a study's runs are compared by. */
export interface Criterion extends Yardstick {
  readonly name: string;
  /** The step at which chains are compared, where most have not finished. */
  readonly horizon?: number;
  /** Undefined for a run that ended too early to count, which must not pass for a weak one. */
  read(run: Run): number | undefined;
}

const EARLIEST_HORIZON = 10;

const isComplete = ({ status }: Run): boolean => status === 'complete';
const stepsOf = ({ candidates }: Run): number => traceOf(candidates, 'program').steps;

export function criterionOf(runs: readonly Run[]): Criterion {
  return runs[0]!.command === 'evolve' ? resultCriterion(runs) : noveltyCriterion('skeleton', horizonOf(runs));
}

export function noveltyCriterion(level: Level, horizon?: number): Criterion {
  return {
    name: `unique ${level}s${horizon ? ` at step ${horizon}` : ''}`,
    centre: 'mean',
    horizon,
    read(run) {
      const curve = uniqueCurve(traceOf(run.candidates, level));
      if (horizon) return curve[horizon];
      return isComplete(run) ? curve.at(-1) : undefined;
    },
  };
}

/** Where half the cells under way lack a complete chain: a step that all but the stragglers have reached. */
function horizonOf(runs: readonly Run[]): number | undefined {
  const begun = cellsOf(runs.filter((run) => run.status !== 'failed' && stepsOf(run) >= EARLIEST_HORIZON));
  const open = begun.filter((cell) => !cell.runs.some(isComplete));
  if (open.length === 0 || open.length < begun.length / 2) return undefined;
  const steps = open.flatMap((cell) => cell.runs.map(stepsOf));
  const straggling = quantileOf(steps, 0.5) / 2;
  return Math.min(...steps.filter((count) => count >= straggling));
}

/** Held-out results where every run has one, as methods may train on different rows. Medians, as errors have long tails. */
function resultCriterion(runs: readonly Run[]): Criterion {
  const counts = (run: Run): boolean => isComplete(run) && bestOf(run) !== undefined;
  const by = (name: string, read: (run: Run) => number, isLowerBetter = false): Criterion => ({
    name,
    centre: 'median',
    isLowerBetter,
    read: (run) => (counts(run) ? read(run) : undefined),
  });
  const notes = runs.filter(counts).map(resultsOf);
  if (notes.length > 0 && notes.every(({ regression }) => regression?.rows.heldOut)) {
    // A formula that is not finite on some row has no error on record, and is the worst there can be.
    const formulaOf = (run: Run): BestNote => resultsOf(run).regression?.recommended ?? bestOf(run)!;
    return by('held-out error (MSE)', (run) => Number(formulaOf(run).metrics.heldOutMse ?? Number.MAX_VALUE), true);
  }
  return notes.length > 0 && notes.every(({ forage }) => forage)
    ? by('score on unseen maps', (run) => resultsOf(run).forage!.heldOutScore)
    : by('best score', (run) => bestOf(run)!.score);
}
