import { createHash } from 'node:crypto';
import { z } from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { modelSettingsSchema } from '../../model/settings.ts';
import { staysInside } from '../../problem/code/paths.ts';

// Everything that crosses the queue. Whoever receives it checks it against these schemas.

/** Only a run and a worker of the same version work together, since another might score otherwise. */
export const VERSION: string = manifest.version;
export const KEY_PREFIX = `ramify:${VERSION}`;

/** The channels on which all runs, and all workers, listen. */
export const RUNS = 'runs';
export const WORKERS = 'workers';

/** A route is a kind of work: evaluations, or the calls to the model of that name. Each has a BullMQ queue. */
export const EVALUATIONS = 'evaluations';
export const queueName = (route: string): string =>
  route === EVALUATIONS ? route : `calls-${sha256(route).slice(0, 16)}`;

export const CHUNK_BYTES = 2 ** 19;
export const BEAT_MS = 2000;

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

export const name = z.string().regex(/^[\w.-]{1,200}$/);
const hash = z.string().regex(/^[\da-f]{64}$/);
const path = z.string().max(4096).refine(staysInside, "it is not inside the task's folder");
const texts = z.array(z.string());
const scalars = z.record(z.string(), z.union([z.number(), z.string(), z.boolean()]));
const candidate = z.record(path, z.string());
const limits = z.object({ timeout: z.number().positive(), memory: z.number().min(32) });

export const taskSchema = z.object({
  /** It has no folder and no interpreter: those are the worker's own. */
  spec: z.intersection(
    z.object({
      // A hidden file could steer a tool that runs outside the sandbox, as `.python-version` does.
      files: z.record(
        path.refine((text) => !/(^|\/)\./.test(text), 'it is hidden'),
        hash,
      ),
      dependencies: z.array(path),
      withheld: texts,
      fingerprint: z.string(),
      preload: texts,
    }),
    z.discriminatedUnion('contract', [
      z.object({
        contract: z.literal('openevolve'),
        file: path,
        thresholds: z.array(z.number()).nullable(),
        featureDimensions: texts,
        hasCombinedScore: z.boolean(),
      }),
      z.object({ contract: z.literal('shinka'), file: path, args: texts }),
      z.object({ contract: z.literal('javascript'), file: path }),
      // The first word is looked up on the worker's PATH, and shown to the sandbox.
      z.object({
        contract: z.literal('command'),
        command: z.string().refine((text) => !/^\s*\S*\.\./.test(text), "its program is not inside the task's folder"),
      }),
    ]),
  ),
  executables: z.array(path),
  /** A program that must get a score, by which a worker can tell its own faults from a candidate's. */
  start: candidate.optional(),
});

export const evaluationWork = z.object({ task: hash, files: candidate, limits: limits.partial() });

export const callWork = z.object({
  /** No model, address or key is among them: those are the worker's own. */
  settings: z.object(modelSettingsSchema.omit({ model: true, baseUrl: true, apiKeyEnv: true }).shape),
  prompt: z.object({
    text: z.string(),
    system: z.string().optional(),
    grammar: z.string().optional(),
    opening: z.string().optional(),
    schema: z.record(z.string(), z.unknown()).optional(),
    temperature: z.number().min(0).optional(),
    seed: z.number(),
  }),
});

/** The data of a BullMQ job. `round` counts how often the run has sent it. */
export const jobSchema = z.object({ run: name, id: name, round: z.int(), isAlone: z.boolean(), work: z.unknown() });

const findings = { metrics: scalars.optional(), artifacts: z.record(z.string(), z.string()).optional() };
export const evaluationSchema = z.discriminatedUnion('ok', [
  z.object({ ok: z.literal(true), score: z.number(), ...findings }),
  z.object({
    ok: z.literal(false),
    kind: z.enum(['crash', 'timeout', 'memory', 'output-limit', 'non-finite', 'no-score', 'incorrect']),
    reason: z.string(),
    ...findings,
  }),
]);

export const replySchema = z.object({
  text: z.string(),
  finish: z.enum(['stop', 'length', 'refusal', 'overflow']),
  version: z.string(),
  tokens: z.object({ input: z.number().min(0), output: z.number().min(0) }),
  cost: z.number().min(0).nullable(),
  seconds: z.number().min(0),
  sent: scalars,
});

const outcome = z.discriminatedUnion('type', [
  z.object({ type: z.literal('done'), value: z.unknown() }),
  /** The work may have begun, and came to no end. */
  z.object({ type: z.literal('lost'), message: z.string(), kind: z.enum(['lost', 'timeout']).optional() }),
  /** The worker cannot do it, though another might. `kind` is that of a model's failed try. */
  z.object({
    type: z.literal('unable'),
    message: z.string(),
    kind: z
      .enum([
        'unknown-model',
        'bad-key',
        'no-quota',
        'rejected',
        'unavailable',
        'rate-limit',
        'server-error',
        'unreachable',
      ])
      .optional(),
    retryAfter: z.number().min(0).optional(),
  }),
]);

const beat = z.object({
  type: z.literal('beat'),
  routes: texts,
  /** Jobs at once, on each route. */
  places: z.int().min(1).max(1000),
  limits,
  /** The ids of the jobs in hand. */
  held: texts,
});

export const toRun = z.discriminatedUnion('type', [
  beat,
  z.object({ type: z.literal('claim'), id: name, round: z.int(), token: z.string() }),
  z.object({ type: z.literal('report'), id: name, round: z.int(), outcome }),
  z.object({ type: z.literal('task'), hash }),
  z.object({ type: z.literal('chunk'), hash, offset: z.int().min(0) }),
]);

export const toWorker = z.discriminatedUnion('type', [
  z.object({ type: z.literal('roll-call') }),
  z.object({ type: z.literal('cancel'), id: name }),
]);

export type Task = z.output<typeof taskSchema>;
export type JobData = z.output<typeof jobSchema>;
export type Outcome = z.output<typeof outcome>;
export type Beat = z.output<typeof beat>;
export type ToRun = z.output<typeof toRun>;
export type ToWorker = z.output<typeof toWorker>;

/** A run's answer to a claim: do the job; it is no longer wanted; or leave it to another worker. */
export type Verdict = 'go' | 'drop' | 'pass';
