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

interface Waiter {
  readonly prompt: Token[];
  passedOver: number;
  serve(sequence: LlamaContextSequence): Promise<void>;
}

/** How often a call lets later ones go first. It bounds the wait of a prompt that shares nothing with the others. */
const MOST_PASSES = 32;

/** Pairs waiting calls with idle sequences so that as little as possible of a prompt is read twice. */
export function sequencePool(context: LlamaContext): { withSequence: WithSequence; idle(): Promise<void> } {
  const sequences = Array.from({ length: context.totalSequences }, () => context.getSequence());
  const busy = new Set<LlamaContextSequence>();
  const queue = new PQueue({ concurrency: sequences.length });
  const ready: (() => void)[] = [];
  const waiting: Waiter[] = [];

  function stepIfAllReady(): void {
    if (ready.length === busy.size) for (const resume of ready.splice(0)) setImmediate(resume);
  }

  const inStep = (): Promise<void> =>
    new Promise((resume) => {
      ready.push(resume);
      stepIfAllReady();
    });

  function serveNext(): Promise<void> {
    const idle = sequences.filter((sequence) => !busy.has(sequence));
    const due = waiting[0]!.passedOver >= MOST_PASSES ? 1 : MOST_PASSES;
    const { waiter, sequence } = waiting
      .slice(0, due)
      .flatMap((waiter) =>
        idle.map((sequence) => ({
          waiter,
          sequence,
          shared: sequence.compareContextTokens(waiter.prompt).firstDifferentIndex,
        })),
      )
      .reduce((best, pair) => (pair.shared > best.shared ? pair : best));
    const place = waiting.indexOf(waiter);
    for (const earlier of waiting.slice(0, place)) earlier.passedOver++;
    waiting.splice(place, 1);
    return waiter.serve(sequence);
  }

  const withSequence: WithSequence = (prompt, signal, work) => {
    async function lend(sequence: LlamaContextSequence): ReturnType<typeof work> {
      signal.throwIfAborted();
      busy.add(sequence);
      try {
        // The last token is always read again, as its logits are not kept.
        await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
        const unread = prompt.slice(sequence.nextTokenIndex);
        const evaluationPriority = (sequences.indexOf(sequence) + 1) as EvaluationPriority;
        return await work({ sequence, unread, evaluationPriority, inStep });
      } finally {
        busy.delete(sequence);
        stepIfAllReady();
      }
    }
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason);
      signal.addEventListener('abort', abort);
      const serve = (sequence: LlamaContextSequence): Promise<void> =>
        lend(sequence)
          .then(resolve, reject)
          .finally(() => signal.removeEventListener('abort', abort));
      waiting.push({ prompt, passedOver: 0, serve });
      // The queue gets no signal: it would free an aborted call's place while its sequence is still being decoded.
      void queue.add(serveNext);
    });
  };

  return { withSequence, idle: () => queue.onIdle() };
}
