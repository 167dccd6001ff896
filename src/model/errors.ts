import { RamifyError } from '../common/errors.ts';

export type ModelFault = 'unknown-model' | 'bad-key' | 'no-quota' | 'rejected' | 'unavailable';

/** A model cannot answer, and trying again now would not help. */
export class ModelError extends RamifyError {
  override readonly name: string = 'ModelError';
  readonly fault: ModelFault;

  constructor(fault: ModelFault, message: string) {
    super(message);
    this.fault = fault;
  }
}

/** `unreachable`: no connection was made. `lost`: the request went out, and no usable answer came back. */
export type Setback = 'rate-limit' | 'server-error' | 'unreachable' | 'lost' | 'timeout';

/** One try failed. It never leaves this folder: the pool tries again or turns it into a ModelError. */
export class FailedTry extends Error {
  readonly kind: ModelFault | Setback;
  /** The wait that the server asked for, in milliseconds. */
  readonly retryAfter: number | undefined;

  constructor(kind: ModelFault | Setback, message: string, retryAfter?: number) {
    super(message);
    this.kind = kind;
    this.retryAfter = retryAfter;
  }
}
