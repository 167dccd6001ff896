import type { Call, Tokens } from '../lineage/call.ts';
import type { FailureKind } from '../lineage/candidate.ts';
import type { Run } from '../lineage/run.ts';

export interface Spending {
  readonly calls: number;
  readonly tokens: Tokens;
  /** US dollars, or null if the price of any call is unknown. */
  readonly cost: number | null;
  /** The calls' own times added up; calls that overlap count in full. */
  readonly modelSeconds: number;
  /** Replies that could not be used. */
  readonly rejected: number;
}

export interface Usage extends Spending {
  readonly byOperator: Readonly<Record<string, Spending>>;
  readonly byModel: Readonly<Record<string, Spending>>;
  /** Rejected replies and failed evaluations, the most frequent kind first. */
  readonly failures: Readonly<Partial<Record<FailureKind, number>>>;
  /** How often an operator gave up on its model and used a fixed rule. */
  readonly fallbacks: number;
}

type Records = Pick<Run, 'calls' | 'rejections' | 'candidates'>;

/** What a run asked of its models. The cost includes what another tool recorded for imported rows. */
export function usageOf(run: Records & Pick<Run, 'fallbacks'>): Usage {
  const failures = new Map<FailureKind, number>();
  const failedEvaluations = run.candidates.flatMap(({ evaluation }) => (evaluation?.ok === false ? [evaluation] : []));
  for (const { kind } of [...run.rejections, ...failedEvaluations]) failures.set(kind, (failures.get(kind) ?? 0) + 1);
  return {
    ...spendingOf(run),
    byOperator: spendingBy(run, 'operator'),
    byModel: spendingBy(run, 'model'),
    failures: Object.fromEntries([...failures].sort((a, b) => b[1] - a[1])),
    fallbacks: run.fallbacks.length,
  };
}

/** The usage of several runs together. */
export function totalUsageOf(runs: readonly Run[]): Usage {
  return usageOf({
    calls: runs.flatMap((run) => run.calls),
    rejections: runs.flatMap((run) => run.rejections),
    // Of a large search's candidates, only the few that failed or carry a cost count here.
    candidates: runs.flatMap((run) =>
      run.candidates.filter(({ evaluation, origin }) => origin || evaluation?.ok === false),
    ),
    fallbacks: runs.flatMap((run) => run.fallbacks),
  });
}

/** How often each operator used its fixed rule, by cause. */
export function fallbacksOf({ fallbacks }: Pick<Run, 'fallbacks'>): Record<string, Usage['failures']> {
  const counts: Record<string, Partial<Record<FailureKind, number>>> = {};
  for (const { operator, cause } of fallbacks) {
    counts[operator] = { ...counts[operator], [cause]: (counts[operator]?.[cause] ?? 0) + 1 };
  }
  return counts;
}

/** US dollars, or null if the price of any call is unknown. */
export function costOf(calls: readonly Call[], besides = 0): number | null {
  return calls.some(({ cost }) => cost === null) ? null : calls.reduce((sum, { cost }) => sum + cost!, besides);
}

function spendingOf({ calls, rejections, candidates }: Records): Spending {
  const total = (amount: (call: Call) => number): number => calls.reduce((sum, call) => sum + amount(call), 0);
  const imported =
    candidates.reduce((sum, { origin }) => sum + (origin?.cost ?? 0), 0) +
    rejections.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
  return {
    calls: calls.length,
    tokens: { input: total(({ tokens }) => tokens.input), output: total(({ tokens }) => tokens.output) },
    cost: costOf(calls, imported),
    modelSeconds: total(({ seconds }) => seconds),
    rejected: rejections.length,
  };
}

function spendingBy(run: Records, field: 'operator' | 'model'): Record<string, Spending> {
  const paidFor = run.candidates.filter(({ origin }) => origin?.cost !== undefined);
  const names = new Set([...run.calls, ...run.rejections, ...paidFor].flatMap((record) => record[field] ?? []));
  return Object.fromEntries(
    [...names].map((name) => {
      const named = <T extends { operator: string; model?: string }>(records: readonly T[]): T[] =>
        records.filter((record) => record[field] === name);
      const records = { calls: named(run.calls), rejections: named(run.rejections), candidates: named(paidFor) };
      return [name, spendingOf(records)];
    }),
  );
}
