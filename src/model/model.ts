import type { Prompt, Reply } from '../lineage/call.ts';

/** Prompt in, reply out. Rate limits, retries, the budget and the journal are wrappers around this. */
export type Model = (prompt: Prompt, signal: AbortSignal) => Promise<Reply>;

/** What a model tells the user while they wait. */
export type ModelNotice =
  | { readonly type: 'message'; readonly text: string }
  | { readonly type: 'transfer'; readonly label: string; readonly done: number; readonly total: number };
