import { constants } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import JSON5 from 'json5';
import type { Evaluation, EvaluationFailureKind, Failure, Metrics } from '../../lineage/candidate.ts';
import type { Limits } from './spec.ts';

const MAX_ENTRIES = 200;
const MAX_ARTIFACT = 20_000;
const MAX_NOTE = 2000;

export type Fields = Readonly<Record<string, unknown>>;

export interface Printed {
  readonly stdout: string;
  readonly stderr: string;
}

export function failure(kind: EvaluationFailureKind, reason: string): Failure {
  return { ok: false, kind, reason: textOf(reason, MAX_NOTE) };
}

export function overLimit(kind: 'timeout' | 'memory' | 'output-limit', limits: Limits): Failure {
  const reasons = {
    timeout: `The program ran past the limit of ${limits.timeout} s.`,
    memory: `The program used more than the limit of ${limits.memory} MB of memory and scratch files.`,
    'output-limit': `The program printed more than the limit of ${limits.output} MB.`,
  };
  return failure(kind, reasons[kind]);
}

export function crashed(exitCode: number, stderr: string): Failure {
  const signal = Object.entries(constants.signals).find(([, number]) => number === exitCode - 128)?.[0];
  const lastLine = stderr.trim().split('\n').at(-1) ?? '';
  const ending = signal ? `was killed by ${signal}` : `exited with code ${exitCode}`;
  const isMemory = /MemoryError|bad_alloc|out of memory|No space left on device/.test(lastLine);
  return failure(isMemory ? 'memory' : 'crash', `The evaluation ${ending}${lastLine ? `: ${lastLine}` : '.'}`);
}

/** A failure that the evaluator caught and reported as text. */
export function reported(error: string): Failure {
  return failure(/^time(d )?out\b|\btimed out\b/i.test(error) ? 'timeout' : 'incorrect', error);
}

/** Many evaluators catch an exception, print its traceback and return zeros, which would pass for a score. */
export function unlessCaughtCrash(evaluation: Evaluation, { stdout, stderr }: Printed): Evaluation {
  if (!evaluation.ok || evaluation.score !== 0) return evaluation;
  const { metrics, artifacts } = evaluation;
  const text = [stdout, stderr, ...Object.values(artifacts ?? {})].join('\n');
  const start = text.lastIndexOf('Traceback (most recent call last):\n');
  const exception = start < 0 ? undefined : /\n(\S.*)/.exec(text.slice(start))?.[1];
  if (!exception) return evaluation;
  return { ...failure('crash', `The evaluator gave 0 after an exception: ${exception}`), metrics, artifacts };
}

/** An evaluator's `error` field, if it is a message and not a measurement or a way to say "none". */
export function errorText(value: unknown): string | undefined {
  return typeof value === 'string' && !/^\s*(none|null|ok)?\s*$/i.test(value) ? value : undefined;
}

export function scored(score: unknown, name: string): Evaluation {
  if (score === undefined || score === null) return failure('no-score', `The evaluator gave no ${name}.`);
  if (typeof score !== 'number') return failure('no-score', `The ${name} is not a number: ${textOf(score, 100)}`);
  return Number.isFinite(score) ? { ok: true, score } : failure('non-finite', `The ${name} is ${score}.`);
}

/** Parses JSON as Python writes it, with NaN and Infinity. Nothing, if it is not that. */
export function parseJson(text: string | null | undefined): unknown {
  // JSON5 reads all that JSON does, and takes many times as long.
  for (const format of [JSON, JSON5])
    try {
      return format.parse(text ?? '');
    } catch {}
  return undefined;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

function textOf(value: unknown, limit: number): string {
  const whole = typeof value === 'object' ? JSON.stringify(value) : String(value);
  const text = whole.length > limit ? `${whole.slice(0, limit / 2)}…${whole.slice(-limit / 2)}` : whole;
  return stripVTControlCharacters(text).replaceAll('\0', '');
}

function mapFields<T>(fields: Fields, convert: (value: unknown) => T): Record<string, T> {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined && value !== null && value !== '');
  return Object.fromEntries(entries.slice(0, MAX_ENTRIES).map(([name, value]) => [textOf(name, 200), convert(value)]));
}

/** Adds metrics and artifacts, cut to a size that can be stored and shown, and fit for JSON. */
export function withFindings(evaluation: Evaluation, metrics: Fields, artifacts: Fields): Evaluation {
  const plain: Metrics = mapFields(metrics, (value) =>
    typeof value === 'boolean' || Number.isFinite(value) ? (value as number | boolean) : textOf(value, MAX_NOTE),
  );
  return { ...evaluation, metrics: plain, artifacts: mapFields(artifacts, (value) => textOf(value, MAX_ARTIFACT)) };
}

/** Adds the end of the output to a failure. */
export function withOutput(evaluation: Evaluation, { stdout, stderr }: Printed): Evaluation {
  const tails = [stdout, stderr].map((text) => textOf(text.trimEnd().slice(-MAX_NOTE), MAX_NOTE)).filter(Boolean);
  if (evaluation.ok || tails.length === 0) return evaluation;
  return { ...evaluation, artifacts: { output: tails.join('\n'), ...evaluation.artifacts } };
}
