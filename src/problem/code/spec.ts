import type { Evaluation } from '../../lineage/candidate.ts';

/** Relative path to SHA-256, in hexadecimal. */
export type FileHashes = Readonly<Record<string, string>>;

export interface TaskFiles {
  /** Absolute. A worker points this at its own copy of `files`. */
  readonly folder: string;
  /** Every file that a candidate can read. */
  readonly files: FileHashes;
  /** The evaluator and the files that it names, directly or through others. */
  readonly dependencies: readonly string[];
  /** Files and folders that are kept from candidates, as they may hold a secret. */
  readonly withheld: readonly string[];
}

export type Contract =
  | {
      readonly contract: 'openevolve';
      readonly file: string;
      /** Null turns the cascade off. */
      readonly thresholds: readonly number[] | null;
      readonly featureDimensions: readonly string[];
      /** The evaluator computes `combined_score`, so a result without one has no score. */
      readonly hasCombinedScore: boolean;
    }
  | { readonly contract: 'shinka'; readonly file: string; readonly args: readonly string[] }
  | { readonly contract: 'javascript'; readonly file: string }
  | { readonly contract: 'command'; readonly command: string };

/** What scores a candidate, as plain JSON. It holds no limits and no grants. */
export type EvaluatorSpec = Contract &
  TaskFiles & {
    /** Changes with the contract, its settings and the content of the dependencies. */
    readonly fingerprint: string;
    readonly python?: string;
    /** The modules that the warm Python process loads. */
    readonly preload: readonly string[];
  };

export type SpecOf<Name extends Contract['contract']> = Extract<EvaluatorSpec, { contract: Name }>;

export interface Limits {
  /** Seconds for an evaluation, or for each stage of a cascade. */
  readonly timeout: number;
  /** Megabytes for all of a candidate's processes and scratch files together. */
  readonly memory: number;
  /** Megabytes of standard output and error. */
  readonly output: number;
}

/** What only the user, on the command line, can allow. */
export interface Grants {
  readonly network?: boolean;
  readonly gpu?: boolean;
  /** A folder that candidates can write to, and that outlasts them. */
  readonly buildCache?: string;
  readonly noSandbox?: boolean;
}

/** A candidate's relative paths and their text. The first is the main file. */
export type CandidateFiles = Readonly<Record<string, string>>;

export interface Evaluator {
  /** A bad candidate is a failure value. An abort kills the candidate and throws the signal's reason. */
  evaluate(files: CandidateFiles, signal: AbortSignal): Promise<Evaluation>;
  close(): Promise<void>;
}

/** Seconds and megabytes for an evaluation, here and on a worker. */
export const DEFAULT_LIMITS = { timeout: 300, memory: 4096 } as const;
