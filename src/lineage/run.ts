import type { Call, CallKey } from './call.ts';
import type { Candidate, FailureKind, Place } from './candidate.ts';

/** A reply that could not be used. */
export interface Rejection extends CallKey, Place {
  readonly operator: string;
  readonly model?: string;
  readonly kind: FailureKind;
  readonly reason: string;
  /** Present where the reply was meant to be a program: it is then a failed candidate. */
  readonly child?: { readonly id: number; readonly parents: readonly number[]; readonly text: string | null };
  /** US dollars, for an imported row. */
  readonly cost?: number;
}

/** An operator gave up on its model and fell back on a fixed rule. */
export interface Fallback {
  readonly request: number;
  readonly operator: string;
  readonly cause: FailureKind;
}

/** A population as it stood, or the member that was picked as the best. */
export interface Census {
  readonly of: 'population' | 'pick';
  readonly generation: number;
  readonly members: readonly number[];
  /** Running time since the run began. */
  readonly seconds: number;
}

/** The mean and the central 95% of several curves; index 0 is the start. */
export interface Band {
  readonly mean: readonly number[];
  readonly low: readonly number[];
  readonly high: readonly number[];
}

/** Cumulative unique counts of subtree-mutation chains from the same start. */
export interface Baseline {
  readonly chains: number;
  readonly programs: Band;
  readonly skeletons: Band;
}

/** Plain data from which a language is rebuilt. */
export interface LanguageSpec {
  readonly family: string;
  readonly name: string;
  readonly [detail: string]: unknown;
}

export type Settings = Readonly<Record<string, unknown>>;

/** What is fixed before a run begins. */
export interface RunHeader {
  /** Counts from 0 within a store. */
  readonly id: number;
  readonly command: 'chain' | 'evolve' | 'audit';
  /** Whether each program is the only child of the one before. Only then can there be an attractor. */
  readonly isChain: boolean;
  readonly seed: number;
  readonly language: LanguageSpec;
  /** What sets this run apart, as users name it: `operator`, `model`, `decoding`, `instruction`, … */
  readonly settings: Settings;
  /** All else that is needed to go on with the run. It never holds a key. */
  readonly plan: Settings;
}

export interface Ending {
  /** `unfinished`: still running, or killed. */
  readonly status: 'complete' | 'stopped' | 'failed' | 'unfinished';
  readonly reason?: string;
}

/** A run as the store holds it. */
export interface Run extends RunHeader, Ending {
  /** In order of id. */
  readonly candidates: readonly Candidate[];
  readonly rejections: readonly Rejection[];
  readonly fallbacks: readonly Fallback[];
  readonly calls: readonly Call[];
  readonly censuses: readonly Census[];
  /** Evaluator runs; cache hits are not counted. */
  readonly evaluations: number;
  readonly seconds: number;
  readonly baseline?: Baseline;
  /** Facts that only one kind of run has, by topic, such as a regression's predictions. */
  readonly notes: Settings;
}
