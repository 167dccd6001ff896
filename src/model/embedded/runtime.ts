import { availableParallelism, totalmem } from 'node:os';
import type { Llama, LlamaContext } from 'node-llama-cpp';
import { z } from 'zod';
import { InputError, messageOf, RamifyError } from '../../common/errors.ts';
import { validate } from '../../common/validate.ts';
import type { Waiting } from './cache.ts';
import { PIECE_TOKENS } from './generate.ts';
import { type Library, loadLibrary } from './library.ts';
import { OTHER_WAYS } from './locate.ts';
import { inSequenceOrder } from './sequences.ts';

const CONTEXT_TOKENS = 4096;
const MOST_SEQUENCES = 4;
const MEMORY_SHARE = 1 / 6;
const BATCH_TOKENS = MOST_SEQUENCES * PIECE_TOKENS;

export async function startRuntime(waiting: Waiting): Promise<{ library: Library; llama: Llama }> {
  const threads = validate(
    z.coerce.number().int().min(1).optional(),
    process.env.RAMIFY_THREADS || undefined,
    'RAMIFY_THREADS',
  );
  try {
    const library = await loadLibrary(waiting);
    const logLevel = library.LlamaLogLevel.disabled;
    const llama = await library.getLlama({ build: 'never', skipDownload: true, progressLogs: false, logLevel });
    // The library's default is at least 4, and threads that outnumber the cores spin while they wait for each other.
    llama.maxThreads = threads ?? Math.min(llama.cpuMathCores, availableParallelism());
    return { library, llama };
  } catch (error) {
    waiting.signal.throwIfAborted();
    throw new RamifyError(`The embedded model cannot run on this machine: ${messageOf(error)}\n${OTHER_WAYS}`);
  }
}

/** Loads a model with room for as many of the parallel calls as are worth their memory. */
export async function loadContext(
  llama: Llama,
  modelPath: string,
  { parallel, contextTokens = CONTEXT_TOKENS }: { parallel: number; contextTokens?: number | undefined },
  signal: AbortSignal,
): Promise<LlamaContext> {
  const model = await llama.loadModel({ modelPath, loadSignal: signal }).catch((error) => {
    throw new InputError(`Cannot load ${modelPath} as a GGUF model: ${messageOf(error)}\n${OTHER_WAYS}`);
  });
  const contextSize = Math.min(contextTokens, model.trainContextSize);
  const { cpuRam, gpuVram } = model.fileInsights.estimateContextResourceRequirements({
    contextSize,
    modelGpuLayers: model.gpuLayers,
    batchSize: BATCH_TOKENS,
  });
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const affordable = Math.floor((memory * MEMORY_SHARE) / (cpuRam + gpuVram));
  return model
    .createContext({
      contextSize,
      sequences: Math.max(1, Math.min(parallel, MOST_SEQUENCES, affordable)),
      batchSize: BATCH_TOKENS,
      threads: llama.maxThreads,
      batching: { itemPrioritizationStrategy: inSequenceOrder },
      createSignal: signal,
    })
    .catch((error) => {
      throw new RamifyError(
        `Cannot make room for ${contextSize} tokens of context: ${messageOf(error)}\n${OTHER_WAYS}`,
      );
    });
}
