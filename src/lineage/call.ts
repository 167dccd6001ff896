export interface Prompt {
  readonly text: string;
  readonly system?: string;
  /** GBNF for the reply. Only the embedded model obeys it, and not under free decoding. */
  readonly grammar?: string;
  /**
   * Words that the reply is made to begin with where its decoding is constrained. They are not part of its text.
   * Without them a model's wish to write "Mutated program:" is bent into whatever name begins with M.
   */
  readonly opening?: string;
  /** JSON Schema for the reply, where the provider has structured output. `grammar` wins over it. */
  readonly schema?: Readonly<Record<string, unknown>>;
  /** Replaces the model's own temperature for this call. */
  readonly temperature?: number;
  /** Seeds the embedded model's sampler. It is never sent to a server. */
  readonly seed: number;
}

export interface Tokens {
  readonly input: number;
  readonly output: number;
}

export interface Reply {
  readonly text: string;
  /** `overflow`: the prompt did not fit the model's context, so nothing was generated. */
  readonly finish: 'stop' | 'length' | 'refusal' | 'overflow';
  /** The exact model that answered. */
  readonly version: string;
  readonly tokens: Tokens;
  /** US dollars, or null where the price is unknown. */
  readonly cost: number | null;
  readonly seconds: number;
  /** The sampling settings that were really used; a provider may drop some. */
  readonly sent: Readonly<Record<string, number | string | boolean>>;
}

/** Names a call within its run. Never the prompt: the same prompt must be sampled afresh. */
export interface CallKey {
  readonly request: number;
  readonly attempt: number;
}

/** A recorded call without its texts, which are large and read on demand. */
export interface Call extends CallKey, Omit<Reply, 'text'> {
  readonly operator: string;
  /** The model as the user named it. */
  readonly model: string;
}
