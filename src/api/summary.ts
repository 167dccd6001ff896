import { bestOf, type Picked, pickOf, resultsOf } from '../analysis/best.ts';
import type { Measures } from '../analysis/measures.ts';
import { type Repeats, repeatsOf } from '../analysis/repeats.ts';
import { fallbacksOf, usageOf } from '../analysis/usage.ts';
import type { Tokens } from '../lineage/call.ts';
import type { FailureKind } from '../lineage/candidate.ts';
import type { BestNote } from '../lineage/notes.ts';
import type { Settings } from '../lineage/run.ts';
import { behavioursOf, type MeasuredRun } from '../report/measured-run.ts';

/** One run in figures. This is what `--json` prints. */
export interface RunSummary extends Measures {
  /** `stopped`: at a cap, by Ctrl-C or by a crash. Such a run can be resumed. */
  readonly status: 'complete' | 'stopped' | 'failed';
  readonly reason?: string;
  readonly settings: Settings;
  readonly seed: number;
  /** Replies from a model, repairs and fallbacks included. */
  readonly calls: number;
  readonly tokens: Tokens;
  /** US dollars, or null where the price is unknown. */
  readonly cost: number | null;
  readonly seconds: number;
  /** Unusable replies and failed evaluations, by kind. */
  readonly failures: Readonly<Partial<Record<FailureKind, number>>>;
  /** The means of the subtree chains from the same start, after as many steps. */
  readonly baseline?: { readonly uniquePrograms: number; readonly uniqueSkeletons: number };
  /** Distinct behaviours on the probe maps, for a gridworld chain. */
  readonly uniqueBehaviours?: number;
  /** How much of an audited input was repeats. */
  readonly repeats?: Repeats;
  /** Evaluator runs of an evolution; cache hits are not counted. */
  readonly evaluations?: number;
  /** The best of an evolution by true score; null if no program got one. An audit has it where its input has scores. */
  readonly best?: BestNote | null;
  /** For a regression, the smaller formula to use where `best` does not earn its size on the test rows. */
  readonly recommended?: BestNote;
  /** What a model picked as the best, which may be another than `best`. */
  readonly pick?: Picked;
  /** How often a fixed rule stood in for the model in an evolution, by operator and cause. */
  readonly fallbacks?: Readonly<Record<string, Partial<Record<FailureKind, number>>>>;
}

export function summaryOf({ run, measures }: MeasuredRun): RunSummary {
  const { status, reason, settings, seed, seconds, baseline } = run;
  const { calls, tokens, cost, failures } = usageOf(run);
  return {
    ...(status === 'unfinished'
      ? { status: 'stopped', reason: 'It is still running, or was killed.' }
      : { status, reason }),
    settings,
    seed,
    calls,
    tokens,
    cost,
    seconds,
    failures,
    ...measures,
    baseline: baseline && {
      uniquePrograms: baseline.programs.mean.at(-1)!,
      uniqueSkeletons: baseline.skeletons.mean.at(-1)!,
    },
    repeats: run.command === 'audit' ? repeatsOf(run) : undefined,
    uniqueBehaviours: behavioursOf(run)?.unique,
    best: run.command === 'audit' ? bestOf(run) : undefined,
    ...(run.command === 'evolve' && {
      evaluations: run.evaluations,
      best: bestOf(run) ?? null,
      recommended: resultsOf(run).regression?.recommended,
      pick: pickOf(run),
      fallbacks: fallbacksOf(run),
    }),
  };
}
