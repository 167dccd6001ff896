import { setMaxListeners } from 'node:events';
import { InputError, Stopped } from '../common/errors.ts';
import type { Budget } from './budget.ts';
import { Caller } from './caller.ts';
import { type CustomModel, customSource } from './custom.ts';
import { DEFAULT_EMBEDDED_MODEL } from './embedded/default.ts';
import type { Model, ModelNotice } from './model.ts';
import { Scheduler } from './scheduler.ts';
import type { ModelSettings } from './settings.ts';
import type { Source } from './source.ts';
import { parseSpec } from './spec.ts';

export type { CustomModel } from './custom.ts';

const DEFAULT_CONCURRENCY = 8;

export interface PoolOptions {
  /** The most tries in flight, over all models. Without it, there are as many as keep other machines busy. */
  readonly concurrency?: number;
  /** How many replies other machines can score at once just now. */
  demand?(): number;
  /** Ends the loading. Each call brings its own signal. */
  readonly signal: AbortSignal;
  onNotice(notice: ModelNotice): void;
  /** The functions behind `custom:NAME`, by NAME. */
  readonly custom?: Readonly<Record<string, CustomModel>>;
  /** The source of a model that other machines answer for; undefined for any other model. */
  elsewhere?(settings: ModelSettings, openHere: () => Promise<Source>): Promise<Source | undefined>;
}

export interface ModelPool {
  /** `settings` must equal one of those that the pool was opened with. */
  modelFor(settings: ModelSettings, budget: Budget): Model;
  /** Ends the calls under way, and frees connections and memory. */
  close(): Promise<void>;
}

type Embedded = Awaited<ReturnType<typeof import('./embedded/embedded.ts').openEmbedded>>;

const identityOf = (settings: ModelSettings): string => JSON.stringify(settings, Object.keys(settings).sort());

export async function openModels(models: readonly ModelSettings[], options: PoolOptions): Promise<ModelPool> {
  const { concurrency = DEFAULT_CONCURRENCY } = options;
  const common = new Scheduler(() => options.concurrency ?? Math.max(concurrency, options.demand?.() ?? 0));
  const ownSchedulers = new Map<string, Scheduler>();
  const callers = new Map<string, Caller>();
  const embedded = new Map<string, Embedded>();
  const held: { close(): Promise<void> }[] = [];
  const underWay = new Set<AbortController>();
  const tell = (text: string): void => options.onNotice({ type: 'message', text });

  async function openSource(settings: ModelSettings): Promise<Source> {
    const spec = parseSpec(settings.model);
    if (spec.provider === 'custom') {
      const model = options.custom?.[spec.name];
      if (model) return customSource(spec.name, model, settings);
      throw new InputError(`${settings.model} stands for a function, which must be passed in through the library.`);
    }
    if (spec.provider !== 'local') {
      const { openHosted } = await import('./hosted/hosted.ts');
      const source = await openHosted(spec, settings, tell);
      held.push(source);
      return source;
    }
    const name = spec.name ?? DEFAULT_EMBEDDED_MODEL;
    let runtime = embedded.get(name);
    if (!runtime) {
      const { openEmbedded } = await import('./embedded/embedded.ts');
      const { signal, onNotice } = options;
      const asked = models.map((other) => (other.model === settings.model && other.contextTokens) || 0);
      const contextTokens = Math.max(...asked) || undefined;
      runtime = await openEmbedded(name, { parallel: concurrency, contextTokens, signal, onNotice });
      embedded.set(name, runtime);
      held.push(runtime);
    }
    return { send: runtime.modelFor(settings), worstCost: () => 0, endpoint: `local:${name}` };
  }

  function schedulerFor({ model }: ModelSettings, { places }: Source): Scheduler {
    if (!places || options.concurrency) return common;
    // One call at work and one waiting for each place.
    if (!ownSchedulers.has(model)) ownSchedulers.set(model, new Scheduler(() => Math.max(concurrency, 2 * places())));
    return ownSchedulers.get(model)!;
  }

  async function close(): Promise<void> {
    const reason = new Stopped('The models were closed.');
    // Latest first, so that a freed place is not handed to a call that is about to end.
    for (const call of [...underWay].reverse()) call.abort(reason);
    await Promise.all(held.splice(0).map((resource) => resource.close()));
  }

  try {
    for (const settings of models) {
      const identity = identityOf(settings);
      if (callers.has(identity)) continue;
      const source = (await options.elsewhere?.(settings, () => openSource(settings))) ?? (await openSource(settings));
      callers.set(identity, new Caller(settings, source, schedulerFor(settings, source), tell));
    }
  } catch (error) {
    await close();
    throw error;
  }

  return {
    close,
    modelFor(settings, budget) {
      const caller = callers.get(identityOf(settings));
      if (!caller) throw new Error(`The pool was not opened with these settings of ${settings.model}.`);
      return async (prompt, signal) => {
        signal.throwIfAborted();
        // Hundreds of calls listen to a run's one signal.
        setMaxListeners(0, signal);
        const call = new AbortController();
        const abort = (): void => call.abort(signal.reason);
        signal.addEventListener('abort', abort);
        underWay.add(call);
        try {
          return await caller.call(prompt, budget, call.signal);
        } finally {
          underWay.delete(call);
          signal.removeEventListener('abort', abort);
        }
      };
    },
  };
}
