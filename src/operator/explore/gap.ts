import type { Random } from '../../common/random.ts';
import type { Checked, Program } from '../../lineage/candidate.ts';
import type { VariationRequest } from '../../lineage/request.ts';
import type { Consultation } from '../consult.ts';

/** The operator's rules that a chain can go without, to show what each of them does. */
export const RULES = ['sparing', 'narrowing', 'moving', 'refusing'] as const;
export type Rule = (typeof RULES)[number];

/** What a gap is opened for. */
export interface Need {
  readonly request: VariationRequest;
  readonly random: Random;
  /** How many children one reply should give. */
  readonly count: number;
  isNew(program: Program): boolean;
}

export interface Offer {
  readonly program: Program;
  /** How it was made; it becomes part of the operator's name in the lineage. */
  readonly move: string;
}

/** A place in a parent, and the question that has a model fill it. */
export interface Gap extends Pick<Consultation<never>, 'wordings' | 'prompt'> {
  /** The children that a reply gives, those that the model meant first. Read only as far as needed. */
  offers(reply: string): Iterable<Checked<Offer>>;
  /** Those of a reply that was cut off: its parts that are whole, and stand alone. */
  offersBeforeCut(reply: string): Iterable<Checked<Offer>>;
}

export type OpenGap = (need: Need) => Gap;
