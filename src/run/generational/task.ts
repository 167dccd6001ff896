import type { TypedLanguage } from '../../language/typed/tree.ts';
import type { Candidate, Program } from '../../lineage/candidate.ts';
import type { BestNote, EvolutionNotes } from '../../lineage/notes.ts';
import type { Briefing } from '../../operator/generational/briefing.ts';
import type { Problem } from '../../problem/problem.ts';
import type { Parameters } from './parameters.ts';

/** What a kind of task adds to a run's plan. */
export interface PlannedTask<Spec> {
  readonly spec: Spec;
  readonly language: TypedLanguage;
  /** The parameters that suit it, where the user sets none. */
  readonly suited: Partial<Parameters>;
  /** For the run's settings. */
  readonly facts: Readonly<Record<string, string | number | boolean>>;
  /** What the user should hear before it runs. */
  readonly remarks?: readonly string[];
}

/** The live parts of a task. Only `conclude` may touch test and held-out data. */
export interface Task {
  readonly problem: Problem;
  readonly briefing: Briefing;
  /** The fitness measure, in words. */
  readonly fitness: string;
  conclude?(
    best: Program,
    candidates: readonly Candidate[],
  ): Pick<BestNote, 'metrics' | 'latex'> & Pick<EvolutionNotes, 'regression' | 'forage'>;
}
