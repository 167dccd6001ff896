import { z } from 'zod';
import { keyed } from '../common/validate.ts';

/** One model with all of its own settings. It is stored with the run, so it holds a key's name and never the key. */
export const modelSettingsSchema = keyed({
  /** `openai:NAME`, `anthropic:NAME`, `google:NAME`, `compatible:NAME`, `local:HUB-NAME-OR-FILE` or `local`. */
  model: z.string().min(1).default('local'),
  baseUrl: z.string().optional(),
  apiKeyEnv: z.string().optional(),
  temperature: z.number().min(0).max(2).default(1),
  maxTokens: z.int().min(1).default(1024),
  reasoningEffort: z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh']).optional(),
  /** US dollars for a million input tokens and for a million output tokens. */
  price: z.tuple([z.number().min(0), z.number().min(0)]).optional(),
  /** Only the embedded model can follow a grammar. */
  decoding: z.enum(['grammar', 'free']).default('grammar'),
  contextTokens: z.int().min(1).optional(),
  requestsPerMinute: z.number().positive().optional(),
  /** Seconds that a server may take over one try; 600 unless given. */
  callTimeout: z.number().positive().max(86_400).optional(),
  /** How often a bad reply goes back for repair. */
  retries: z.int().min(0).max(100).default(5),
});

export type ModelSettings = z.output<typeof modelSettingsSchema>;
