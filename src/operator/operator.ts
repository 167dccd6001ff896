import type { Prompt, Reply } from '../lineage/call.ts';
import type { Candidate, Checked, Failure, FailureKind, Program } from '../lineage/candidate.ts';
import type { ChoiceRequest, EstimateRequest, VariationRequest } from '../lineage/request.ts';
import type { ModelSettings } from '../model/settings.ts';

export interface Child {
  readonly program: Program;
  /** What gets the credit for it. */
  readonly operator: string;
  readonly model?: string;
}

export interface Exchange {
  readonly reply: Reply;
  /** Records that the reply was unusable. `attempted` is the program that it tried to give, if any. */
  reject(failure: Failure, attempted?: string): void;
}

/** An operator's way to the models while it answers one request. All that passes through it is journalled. */
export interface Desk {
  call(operator: string, model: ModelSettings, prompt: Prompt): Promise<Exchange>;
  /** Records that the operator gave up on its models. */
  fallBack(operator: string, cause: FailureKind): void;
}

/** Classical and model-backed operators have the same type. A classical one answers at once. */
export type Operator<R, Answer> = (request: R, desk: Desk) => Answer | Promise<Answer>;

export type Variation = Operator<VariationRequest, Checked<readonly Child[]>>;
export type Choice = Operator<ChoiceRequest, readonly Candidate[]>;
export type Estimation = Operator<EstimateRequest, number>;

/** A run needs only those that its search asks for. */
export type Operators = Partial<
  Record<VariationRequest['kind'], Variation> & Record<ChoiceRequest['kind'], Choice> & { estimate: Estimation }
>;
