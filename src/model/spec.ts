import { InputError } from '../common/errors.ts';
import { didYouMean, excerpt } from '../common/suggest.ts';

export type HostedProvider = 'openai' | 'anthropic' | 'google' | 'compatible';

export interface HostedSpec {
  readonly provider: HostedProvider;
  readonly name: string;
}

export type Spec =
  | HostedSpec
  | { readonly provider: 'custom'; readonly name: string }
  | { readonly provider: 'local'; readonly name: string | undefined };

const PROVIDERS = ['openai', 'anthropic', 'google', 'compatible', 'local', 'custom'] as const;
const FORMS = 'Write openai:NAME, anthropic:NAME, google:NAME, compatible:NAME (with --base-url), local:NAME or local.';

/** How people name a provider or its models when they do not use our word for it. */
const NICKNAMES: readonly (readonly [RegExp, string])[] = [
  [/^(gpt|chatgpt|o\d|openai)/i, 'openai'],
  [/^(claude|anthropic)/i, 'anthropic'],
  [/^(gemini|google)/i, 'google'],
  [/^(ollama|vllm|openrouter|llama\.?cpp|lm-?studio|groq|together)\b/i, 'compatible'],
];

export function parseSpec(model: string): Spec {
  const [head = '', ...rest] = model.split(':');
  const provider = PROVIDERS.find((known) => known === head.trim().toLowerCase());
  const name = rest.join(':').trim();
  if (provider === 'local') return { provider, name: name || undefined };
  if (provider && name) return { provider, name };
  if (provider) throw new InputError(`The model "${model}" has no name. ${FORMS}`);
  const meant = NICKNAMES.find(([pattern]) => pattern.test(model))?.[1];
  const hint = meant ? ` Did you mean ${meant}:${name || model.replace(/^\w+\//, '')}?` : didYouMean(head, PROVIDERS);
  throw new InputError(`Unknown model "${excerpt(model)}": it does not start with a known provider.${hint} ${FORMS}`);
}

export function isHosted(spec: Spec): spec is HostedSpec {
  return spec.provider !== 'local' && spec.provider !== 'custom';
}

export function isEmbedded(model: string): boolean {
  return /^local(:|$)/i.test(model);
}
