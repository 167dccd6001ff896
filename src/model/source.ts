import type { Prompt } from '../lineage/call.ts';
import type { Model } from './model.ts';

/** A model with no retries, budget or queue: one call is one try. */
export interface Source {
  readonly send: Model;
  /** The most that a try can cost in US dollars; 0 where the price is unknown. */
  readonly worstCost: (prompt: Prompt) => number;
  /** Sources with the same endpoint share a rate limit. */
  readonly endpoint: string;
  /** How many calls other machines can take just now, where they answer for this source. */
  readonly places?: () => number;
}

/** No token is shorter than a byte. The margins are for the chat template, and for the text that explains a schema. */
export function mostInputTokens({ text, system = '', schema }: Prompt): number {
  const forSchema = schema ? Buffer.byteLength(JSON.stringify(schema)) + 600 : 0;
  return Buffer.byteLength(text) + Buffer.byteLength(system) + forSchema + 64;
}
