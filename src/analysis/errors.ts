import { groupBy } from '../common/group-by.ts';
import type { FailureKind } from '../lineage/candidate.ts';
import type { Run } from '../lineage/run.ts';

export interface ErrorRate {
  readonly operator: string;
  /** A reply could not be used, or a program that the operator made got no score. */
  readonly stage: 'reply' | 'evaluation';
  readonly cause: FailureKind;
  readonly count: number;
  /** The operator's replies, or its evaluated programs. */
  readonly outOf: number;
  /** That of the first such error. */
  readonly reason: string;
}

export function errorRatesOf(runs: readonly Run[]): ErrorRate[] {
  const evaluated = runs.flatMap(({ candidates }) => candidates.filter(({ evaluation }) => evaluation));
  const failed = evaluated.flatMap(({ operator, evaluation }) =>
    evaluation?.ok === false ? { operator, ...evaluation } : [],
  );
  return [
    ...ratesOf(
      'reply',
      runs.flatMap(({ rejections }) => rejections),
      runs.flatMap(({ calls }) => calls),
    ),
    ...ratesOf('evaluation', failed, evaluated),
  ];
}

function ratesOf(
  stage: ErrorRate['stage'],
  failures: readonly { operator: string; kind: FailureKind; reason: string }[],
  attempts: readonly { operator: string }[],
): ErrorRate[] {
  return [...groupBy(failures, ({ operator }) => operator)].flatMap(([operator, own]) => {
    const outOf = Math.max(own.length, attempts.filter((attempt) => attempt.operator === operator).length);
    return [...groupBy(own, ({ kind }) => kind)]
      .map(([cause, alike]) => ({ operator, stage, cause, count: alike.length, outOf, reason: alike[0]!.reason }))
      .sort((a, b) => b.count - a.count);
  });
}
