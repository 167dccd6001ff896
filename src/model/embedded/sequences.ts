import type { LlamaContext, LlamaContextSequence, Token } from 'node-llama-cpp';
import PQueue from 'p-queue';

export type WithSequence = <Result>(
  prompt: Token[],
  signal: AbortSignal,
  work: (sequence: LlamaContextSequence, unread: Token[], index: number) => Promise<Result>,
) => Promise<Result>;

/** Lends each call the idle sequence that has already read most of its prompt. */
export function sequencePool(context: LlamaContext): { withSequence: WithSequence; idle(): Promise<void> } {
  const sequences = Array.from({ length: context.totalSequences }, () => context.getSequence());
  const busy = new Set<LlamaContextSequence>();
  const queue = new PQueue({ concurrency: sequences.length });

  const withSequence: WithSequence = (prompt, signal, work) => {
    // The queue gets no signal: it would free an aborted call's place while its sequence is still being decoded.
    const result = queue.add(async () => {
      signal.throwIfAborted();
      const shared = (sequence: LlamaContextSequence): number =>
        sequence.compareContextTokens(prompt).firstDifferentIndex;
      const sequence = sequences
        .filter((candidate) => !busy.has(candidate))
        .reduce((best, candidate) => (shared(candidate) > shared(best) ? candidate : best));
      busy.add(sequence);
      try {
        // The last token is always read again, as its logits are not kept.
        await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
        return await work(sequence, prompt.slice(sequence.nextTokenIndex), sequences.indexOf(sequence));
      } finally {
        busy.delete(sequence);
      }
    });
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason);
      signal.addEventListener('abort', abort);
      result.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
    });
  };

  return { withSequence, idle: () => queue.onIdle() };
}
