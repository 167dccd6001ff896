import type { Call, Prompt } from '../lineage/call.ts';
import type { Candidate, Evaluation, Program } from '../lineage/candidate.ts';
import { candidateOf } from '../lineage/candidate-of.ts';
import type { Baseline, Census, Ending, Fallback, Rejection, RunHeader, Settings } from '../lineage/run.ts';

/** The `run` of an event that belongs to the whole store. */
export const WHOLE_STORE = -1;

/** `canonical` is left out where it equals `text`. */
export type StoredProgram = Omit<Program, 'canonical'> & { readonly canonical?: string };
export type StoredEvaluation =
  | (Omit<Extract<Evaluation, { ok: true }>, 'refined'> & { readonly refined?: StoredProgram })
  | Extract<Evaluation, { ok: false }>;

/** The body of each type of event. `docs/store.md` describes them. */
export interface Bodies {
  limits: Settings;
  spend: { readonly calls: number; readonly cost: number };
  header: RunHeader;
  extension: { readonly settings: Settings; readonly length: Settings };
  begin: null;
  restart: { readonly firstRequest: number };
  ending: Ending & { readonly isFinal?: boolean };
  baseline: Baseline;
  notes: Settings;
  call: Call;
  evaluation: null;
  rejection: Rejection;
  fallback: Fallback;
  answer: null;
  candidate: Omit<Candidate, 'id' | 'program' | 'evaluation' | 'estimate'> & { readonly program: StoredProgram };
  /** `source` is the request that ran the evaluator, where it was costly; `isCached` marks a repeat. */
  score: StoredEvaluation & { readonly source?: number; readonly isCached?: true };
  estimate: number;
  census: Omit<Census, 'seconds'>;
}

/** Large parts, kept beside the body and read only on demand. */
export interface Details {
  call: { readonly prompt: Pick<Prompt, 'text' | 'system'>; readonly reply: string };
  evaluation: StoredEvaluation;
}

export type EventType = keyof Bodies;

export type StoredEvent<Type extends EventType = EventType> = {
  [T in Type]: {
    readonly seq: number;
    readonly run: number;
    readonly type: T;
    /** The candidate's id for `candidate`, `score` and `estimate`; else the request's, or 0. */
    readonly key: number;
    /** Seconds for which the store had been in use. */
    readonly at: number;
    readonly body: Bodies[T];
  };
}[Type];

function storedProgram({ text, canonical, skeleton, size }: Program): StoredProgram {
  return canonical === text ? { text, skeleton, size } : { text, canonical, skeleton, size };
}

function restoredProgram({ text, canonical = text, skeleton, size }: StoredProgram): Program {
  return { text, canonical, skeleton, size };
}

export function storedEvaluation(evaluation: Evaluation): StoredEvaluation {
  return evaluation.ok && evaluation.refined
    ? { ...evaluation, refined: storedProgram(evaluation.refined) }
    : evaluation;
}

export function storedCandidate(candidate: Omit<Candidate, 'id'>): Bodies['candidate'] {
  const { parents, program, operator, model, generation, island, request, origin } = candidate;
  return { parents, program: storedProgram(program), operator, model, generation, island, request, origin };
}

/** An evaluation without its artifacts. */
export function storedScore(evaluation: Evaluation, source: number | undefined, isRepeat: boolean): Bodies['score'] {
  const { metrics } = evaluation;
  const isCached = isRepeat || undefined;
  if (!evaluation.ok) return { ok: false, kind: evaluation.kind, reason: evaluation.reason, metrics, source, isCached };
  const { score, refined } = evaluation;
  return { ok: true, score, metrics, refined: refined && storedProgram(refined), source, isCached };
}

export function restoredEvaluation(stored: StoredEvaluation): Evaluation {
  return (stored.ok && stored.refined ? { ...stored, refined: restoredProgram(stored.refined) } : stored) as Evaluation;
}

/** Without what the event says of its source. */
export function restoredScore(stored: Bodies['score']): Evaluation {
  const { metrics, artifacts } = stored;
  if (!stored.ok) return { ok: false, kind: stored.kind, reason: stored.reason, metrics, artifacts };
  const { score, refined } = stored;
  return { ok: true, score, metrics, artifacts, refined: refined && restoredProgram(refined) };
}

export function restoredCandidate({ key, body }: StoredEvent<'candidate'>): Candidate {
  return candidateOf(key, body, restoredProgram(body.program));
}
