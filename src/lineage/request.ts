import type { Random } from '../common/random.ts';
import type { Candidate, Checked, Place, Program } from './candidate.ts';
import type { Census } from './run.ts';

/** Enters a given program into the lineage as a root. */
export interface AdoptRequest {
  readonly kind: 'adopt';
  readonly program: Program;
}

/** Asks for new programs: from nothing, from one parent or from two. */
export interface VariationRequest {
  readonly kind: 'initialise' | 'mutate' | 'crossover';
  readonly parents: readonly Candidate[];
  /** The most children that are wanted. */
  readonly count: number;
  /** Other candidates that a prompt may show. */
  readonly examples: readonly Candidate[];
  readonly place?: Place;
  /** The request's own stream, so that the order in which answers arrive shifts no draw. */
  readonly random: Random;
}

/** Asks for the true evaluation. With `again` it is taken afresh, and the worse of the two stands. */
export interface ScoreRequest {
  readonly kind: 'score';
  readonly candidate: Candidate;
  readonly again?: boolean;
}

/** Asks what a model takes the score to be. */
export interface EstimateRequest {
  readonly kind: 'estimate';
  readonly candidate: Candidate;
  readonly examples: readonly Candidate[];
  readonly place?: Place;
  readonly random: Random;
}

/** Asks for `count` members of a pool: parents, the next population or the best. */
export interface ChoiceRequest {
  readonly kind: 'select' | 'replace' | 'pick';
  readonly pool: readonly Candidate[];
  /** For `replace`, the children that compete with the pool. They may be chosen too. */
  readonly newcomers?: readonly Candidate[];
  readonly count: number;
  readonly place?: Place;
  readonly random: Random;
}

export interface CensusRequest extends Omit<Census, 'seconds'> {
  readonly kind: 'census';
}

/** All that a search can ask for. */
export type Request = AdoptRequest | VariationRequest | ScoreRequest | EstimateRequest | ChoiceRequest | CensusRequest;

export type AnswerTo<R extends Request> = R extends VariationRequest
  ? Checked<readonly Candidate[]>
  : R extends ChoiceRequest
    ? readonly Candidate[]
    : R extends CensusRequest
      ? undefined
      : Candidate;
