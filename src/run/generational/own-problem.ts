/** A library user's primitives and fitness function. */
export type OwnProblem = Record<string, unknown>;
