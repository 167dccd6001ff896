import { z } from 'zod';
import { keyed } from '../../../common/validate.ts';
import { DEFAULT_LIMITS } from '../../../problem/code/spec.ts';
import { tuningShape } from '../../islands/options.ts';
import { DEFAULT_MODEL } from '../../named-models.ts';

export const workerOptionsSchema = keyed({
  /** The queue's URL, such as `redis://HOST:6379`. */
  queue: z.string('give the URL of the queue, such as redis://HOST:6379'),
  /** Evaluations at once, and calls at once to each model. */
  concurrency: z.int().min(1).max(1000).default(1),
  /** The most seconds and megabytes that an evaluation gets, whatever its run asks for. */
  timeout: tuningShape.timeout.default(DEFAULT_LIMITS.timeout),
  memory: tuningShape.memory.default(DEFAULT_LIMITS.memory),
  python: tuningShape.python.optional(),
  /** The only models that runs can call here: `local`, `local:NAME`, or `compatible:NAME` at `baseUrl`. */
  models: z.array(z.string()).default([DEFAULT_MODEL]),
  baseUrl: z.string().optional(),
  /** Seconds without work after which the worker leaves. */
  maxIdle: z.number().positive().optional(),
});

export type WorkerOptions = z.input<typeof workerOptionsSchema>;
export type WorkerSettings = z.output<typeof workerOptionsSchema>;
