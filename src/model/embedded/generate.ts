import type { LlamaGrammarEvaluationState, Token } from 'node-llama-cpp';
import type { Loan } from './sequences.ts';

export interface Sampling {
  readonly temperature: number;
  readonly seed: number;
  readonly maxTokens: number;
  readonly grammar: LlamaGrammarEvaluationState | undefined;
}

/**
 * The library's defaults cut the distribution's tail; its penalties are off unless asked for.
 * A `topK` of 0 would keep every token too, but sort the whole vocabulary at each step.
 */
const WHOLE_DISTRIBUTION = { topK: null as never, topP: 1, minP: 0 };

/**
 * A prompt is read in pieces, so that an abort need not wait for all of it. From 64 tokens on, llama.cpp's attention
 * rounds differently, and a seeded reply would depend on how much of its prompt was cached.
 */
export const PIECE_TOKENS = 48;

/** llama.cpp takes this seed to mean "at random". */
const RANDOM_SEED = 0xffff_ffff;

/** Reads the rest of the prompt and samples a reply. The last token ends the turn, unless the limit came first. */
export async function generate(
  { sequence, unread, evaluationPriority, inStep }: Loan,
  { temperature, seed, maxTokens, grammar }: Sampling,
  signal: AbortSignal,
): Promise<Token[]> {
  const { model } = sequence;
  while (unread.length > PIECE_TOKENS) {
    await sequence.evaluateWithoutGeneratingNewTokens(unread.splice(0, PIECE_TOKENS), { evaluationPriority });
    await inStep();
    signal.throwIfAborted();
  }
  const reply: Token[] = [];
  for await (const token of sequence.evaluate(unread, {
    ...WHOLE_DISTRIBUTION,
    temperature,
    seed: (seed >>> 0) % RANDOM_SEED,
    grammarEvaluationState: grammar,
    yieldEogToken: true,
    evaluationPriority,
  })) {
    if (reply.push(token) === maxTokens || model.isEogToken(token)) break;
    await inStep();
    signal.throwIfAborted();
  }
  return reply;
}
