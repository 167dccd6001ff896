import type {
  CustomBatchingPrioritizationStrategy,
  EvaluationPriority,
  LlamaContext,
  LlamaContextSequence,
  Token,
} from 'node-llama-cpp';
import PQueue from 'p-queue';

export interface Loan {
  readonly sequence: LlamaContextSequence;
  /** What is left of the prompt after the part that the sequence holds. */
  readonly unread: Token[];
  /** The sequence's number, counted from 1, which `inSequenceOrder` sorts by. */
  readonly evaluationPriority: EvaluationPriority;
  /** Waits until every call is ready for its next step. Left alone, calls drift into separate, small batches. */
  inStep(): Promise<void>;
}

/** llama.cpp decodes sequences together only where their numbers ascend in the batch. */
export const inSequenceOrder: CustomBatchingPrioritizationStrategy = ({ items, size }) =>
  [...items]
    .sort((a, b) => a.evaluationPriority - b.evaluationPriority)
    .map((item) => ({ item, processAmount: Math.floor(size / items.length) }));

type WithSequence = <Result>(
  prompt: Token[],
  signal: AbortSignal,
  work: (loan: Loan) => Promise<Result>,
) => Promise<Result>;

/** Lends each call the idle sequence that has already read most of its prompt. */
export function sequencePool(context: LlamaContext): { withSequence: WithSequence; idle(): Promise<void> } {
  const sequences = Array.from({ length: context.totalSequences }, () => context.getSequence());
  const busy = new Set<LlamaContextSequence>();
  const queue = new PQueue({ concurrency: sequences.length });
  const ready: (() => void)[] = [];

  function stepIfAllReady(): void {
    if (ready.length === busy.size) for (const resume of ready.splice(0)) setImmediate(resume);
  }

  const inStep = (): Promise<void> =>
    new Promise((resume) => {
      ready.push(resume);
      stepIfAllReady();
    });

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
        const unread = prompt.slice(sequence.nextTokenIndex);
        return await work({
          sequence,
          unread,
          evaluationPriority: (sequences.indexOf(sequence) + 1) as EvaluationPriority,
          inStep,
        });
      } finally {
        busy.delete(sequence);
        stepIfAllReady();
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
