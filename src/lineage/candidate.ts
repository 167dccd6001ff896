/** A valid program, with the keys by which it is the same as another. */
export interface Program {
  /** What is shown, stored and run. */
  readonly text: string;
  /** Equal for programs that differ only in comments and layout. */
  readonly canonical: string;
  /** Equal for programs of the same shape, whatever their names and literals. */
  readonly skeleton: string;
  /** The number of tokens. */
  readonly size: number;
}

/** Why a reply gave no usable answer. */
export type ReplyFailureKind =
  | 'empty'
  | 'truncated'
  | 'refused'
  | 'prompt-too-long'
  | 'no-program'
  | 'syntax'
  | 'unknown-name'
  | 'type'
  | 'constraint'
  | 'patch'
  | 'revisit'
  | 'bad-answer';

/** Why a valid program got no score. */
export type EvaluationFailureKind =
  'crash' | 'timeout' | 'memory' | 'output-limit' | 'non-finite' | 'no-score' | 'incorrect';

export type FailureKind = ReplyFailureKind | EvaluationFailureKind;

/** A failure is a value: it never passes for a score or for a copy of the parent. */
export interface Failure {
  readonly ok: false;
  readonly kind: FailureKind;
  /** Worded so that a model or a person can act on it. */
  readonly reason: string;
}

export type Checked<T> = { readonly ok: true; readonly value: T } | Failure;

export type Metrics = Readonly<Record<string, number | string | boolean>>;

interface Findings {
  readonly metrics?: Metrics;
  /** Text from the evaluator, such as its output, that a later prompt may show. */
  readonly artifacts?: Readonly<Record<string, string>>;
  /** How many evaluations a queue's workers had room for. It is journalled, so a replay widens its search alike. */
  readonly places?: number;
}

export interface Score extends Findings {
  readonly ok: true;
  /** Finite, and higher is better. */
  readonly score: number;
  /** The program that earned the score, where scoring fitted or simplified it. */
  readonly refined?: Program;
}

export type Evaluation = Score | (Failure & Findings);

/** Where in a search a candidate was made. */
export interface Place {
  readonly generation?: number;
  readonly island?: number;
}

/** A valid program in a lineage. Survivors keep their record; only new programs get a new one. */
export interface Candidate extends Place {
  /** Unique in its run, and larger than the ids of its parents. */
  readonly id: number;
  /** An edge of the lineage runs from the first of these. */
  readonly parents: readonly number[];
  /** What made it; `start` for a program that the run was given. */
  readonly operator: string;
  readonly program: Program;
  /** The model that wrote it. */
  readonly model?: string;
  /** The request whose calls made it. */
  readonly request?: number;
  /** The true evaluation, once there is one. */
  readonly evaluation?: Evaluation;
  /** A model's estimate of the score. Where there is one, selection follows it. */
  readonly estimate?: number;
  /** What another tool recorded about an imported candidate. */
  readonly origin?: { readonly id: string; readonly cost?: number; readonly change?: string };
}
