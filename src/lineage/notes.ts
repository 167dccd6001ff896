import type { Metrics } from './candidate.ts';
import type { ForageTrace } from './forage-trace.ts';

/** The eight operators of Algorithm 1 in "Evolving Code with a Large Language Model". */
export const OPERATOR_NAMES = [
  'initialise',
  'execute',
  'fitness',
  'select',
  'crossover',
  'mutate',
  'replace',
  'pick',
] as const;
export type OperatorName = (typeof OPERATOR_NAMES)[number];
export type OperatorForms = Readonly<Record<OperatorName, 'classical' | 'llm'>>;

/** The `estimate` of a candidate for which the model gave none. It ranks last, and belongs in no figure. */
export const NO_ESTIMATE = -Number.MAX_VALUE;

/** The best candidate by true score; of equals, the smallest. */
export interface BestNote {
  readonly id: number;
  /** Its fitted and simplified form, where it has one. */
  readonly program: string;
  readonly score: number;
  /**
   * A regression has `trainMse`, `testMse`, `heldOutMse`, `trainR2`, `testR2` and `heldOutR2`, each left out where it
   * is not finite. Foraging has `heldOutScore`.
   */
  readonly metrics: Metrics;
  readonly latex?: string;
}

export type SplitName = 'train' | 'test' | 'heldOut';

export interface FrontNote {
  readonly id: number;
  readonly program: string;
  readonly latex: string;
  readonly size: number;
  readonly trainMse: number;
  /** Null where the formula is not finite on a test row. */
  readonly testMse: number | null;
}

export interface RegressionNote {
  readonly target: string;
  readonly variables: readonly string[];
  readonly rows: Readonly<Record<SplitName, number>>;
  /** The formulas that no other beats in both training error and size, smallest first. */
  readonly front: readonly FrontNote[];
  /** The front's point that best earns its size on the test rows, where that is not `best`, which then fits noise too. */
  readonly recommended?: BestNote;
  /** The recommended formula, or else the best, on a sample of each split. A prediction that is not finite is null. */
  readonly predictions: Readonly<
    Record<SplitName, { readonly actual: readonly number[]; readonly predicted: readonly (number | null)[] }>
  >;
}

export interface ForageNote {
  /** The best agent on a typical unseen map. */
  readonly trace: ForageTrace;
  readonly heldOutScore: number;
  /** Random programs on the same unseen maps: their mean, and the one that did best on the training maps. */
  readonly random: { readonly programs: number; readonly meanHeldOutScore: number; readonly bestHeldOutScore: number };
}

/** The preparatory steps that section 6.4 of the paper asks a report to state. */
export interface PreparationNote {
  readonly primitives: readonly string[];
  /** The fitness measure, in words. */
  readonly fitness: string;
  /** Each operator that the run uses, in words. A model-backed one begins with `llm-`, the name of its calls. */
  readonly operators: Readonly<Partial<Record<OperatorName, string>>>;
  readonly parameters: Metrics;
  /** What prompts tell the model of the task, in words; absent where no model is used. */
  readonly promptKnowledge?: string;
}

/** The `notes` of an evolution. All but `preparation` need a candidate with a score. */
export type EvolutionNotes = {
  readonly best?: BestNote;
  readonly regression?: RegressionNote;
  readonly forage?: ForageNote;
  readonly preparation?: PreparationNote;
};
