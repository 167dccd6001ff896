import type { LlamaContext } from 'node-llama-cpp';
import { Stopped } from '../../common/errors.ts';
import type { Model } from '../model.ts';
import type { ModelSettings } from '../settings.ts';
import type { Waiting } from './cache.ts';
import { chatTokenizer } from './chat.ts';
import { DEFAULT_EMBEDDED_MODEL } from './default.ts';
import { generate } from './generate.ts';
import { grammarCache } from './grammars.ts';
import type { Library } from './library.ts';
import { locateModel } from './locate.ts';
import { loadContext, startRuntime } from './runtime.ts';
import { sequencePool } from './sequences.ts';

export interface EmbeddedOptions extends Waiting {
  /** How many calls may be in flight at once. */
  readonly parallel: number;
  /** Room for a prompt and its reply, where the default is too little. */
  readonly contextTokens?: number | undefined;
}

/** One loaded model, which serves any number of settings. */
export interface EmbeddedModel {
  readonly contextTokens: number;
  modelFor(settings: ModelSettings): Model;
  close(): Promise<void>;
}

/** Loads the model that follows `local:` into this process, after downloading it if need be. */
export async function openEmbedded(name: string | undefined, options: EmbeddedOptions): Promise<EmbeddedModel> {
  // First, so that a machine that cannot run a model does not download one.
  const { library, llama } = await startRuntime(options);
  try {
    const { path, version } = await locateModel(name || DEFAULT_EMBEDDED_MODEL, options);
    return serve(library, await loadContext(llama, path, options, options.signal), version);
  } catch (error) {
    await llama.dispose();
    options.signal.throwIfAborted();
    throw error;
  }
}

function serve(library: Library, context: LlamaContext, version: string): EmbeddedModel {
  const { model, contextSize } = context;
  const tokenize = chatTokenizer(library, model);
  const grammarOf = grammarCache(model.llama);
  const pool = sequencePool(context);
  const closing = new AbortController();

  const modelFor =
    (settings: ModelSettings): Model =>
    async (prompt, callSignal) => {
      const signal = AbortSignal.any([callSignal, closing.signal]);
      signal.throwIfAborted();
      const started = performance.now();
      const grammar = settings.decoding === 'free' ? undefined : await grammarOf(prompt);
      const input = [...tokenize(prompt), ...model.tokenize((grammar && prompt.opening) || '')];
      const temperature = prompt.temperature ?? settings.temperature;
      // A reply that stays within the room never makes the library shift the context.
      const room = Math.min(contextSize, settings.contextTokens ?? Infinity) - input.length;
      const maxTokens = Math.max(0, Math.min(settings.maxTokens, room));
      const state = grammar && new library.LlamaGrammarEvaluationState({ model, grammar });
      const sampling = { temperature, seed: prompt.seed, maxTokens, grammar: state };
      const output = maxTokens
        ? await pool.withSequence(input, signal, (loan) => generate(loan, sampling, signal))
        : [];
      return {
        text: model.detokenize(output),
        finish: !maxTokens ? 'overflow' : model.isEogToken(output.at(-1)) ? 'stop' : 'length',
        version,
        tokens: { input: maxTokens ? input.length : 0, output: output.length },
        cost: 0,
        seconds: (performance.now() - started) / 1000,
        sent: { temperature, maxTokens, decoding: grammar ? 'grammar' : 'free' },
      };
    };

  async function close(): Promise<void> {
    closing.abort(new Stopped('The embedded model was closed.'));
    await pool.idle();
    await model.llama.dispose();
  }

  return { contextTokens: contextSize, modelFor, close };
}
