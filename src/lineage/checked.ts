import type { Checked, Failure, FailureKind } from './candidate.ts';

export function ok<T>(value: T): Checked<T> {
  return { ok: true, value };
}

export function fail(kind: FailureKind, reason: string): Failure {
  return { ok: false, kind, reason };
}
