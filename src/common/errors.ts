/** A failure whose message says all that the user needs, so it is shown without a stack trace. */
export class RamifyError extends Error {
  override readonly name: string = 'RamifyError';
}

/** The user's input is wrong. The command line exits with 2. */
export class InputError extends RamifyError {
  override readonly name: string = 'InputError';
}

/** A cap was reached or the user interrupted. The run ends in order and can be resumed. */
export class Stopped extends RamifyError {
  override readonly name: string = 'Stopped';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
