/** Records an answer and returns it. The loop calls these one at a time, in an order that a replay can repeat. */
export type Settle<Answer = unknown> = () => Answer;

/** Free work is ready at once; work that waits on a model or an evaluator is a promise. */
export type Response<Answer = unknown> = Settle<Answer> | Promise<Settle<Answer>>;

export function whenReady<T, Answer>(work: T | Promise<T>, settle: (result: T) => Answer): Response<Answer> {
  return work instanceof Promise ? work.then((result) => () => settle(result)) : () => settle(work);
}
