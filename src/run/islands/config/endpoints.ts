import { createHash } from 'node:crypto';
import { InputError } from '../../../common/errors.ts';
import type { CheckedOptions } from '../options.ts';
import { originOf, type PeerModel } from './peer-config.ts';

type Endpoint = Pick<CheckedOptions, 'baseUrl' | 'apiKeyEnv'> & { readonly model: string };

const PROVIDERS = [
  { provider: 'openai', origin: 'https://api.openai.com', names: /^(gpt|o\d)/ },
  { provider: 'anthropic', origin: 'https://api.anthropic.com', names: /^claude/ },
  { provider: 'google', origin: 'https://generativelanguage.googleapis.com', names: /^gemini/ },
];
const VARIABLE = /^\$\{(.+)\}$/;
const LENT = 'RAMIFY_CONFIG_KEY_';

/** A config's model as we name it. Its key stays behind if a flag sends the model to another host. */
export function endpointFor(peer: PeerModel, flags: CheckedOptions, tell: (text: string) => void): Endpoint {
  if (peer.isCommand)
    throw new InputError(
      `The config calls "${peer.name}" through the Claude Code CLI, which ramify cannot. Give --model anthropic:NAME.`,
    );
  const url = flags.baseUrl ?? flags.apiBase ?? peer.url;
  const isMoved = originOf(url) !== originOf(peer.url);
  const apiKeyEnv = flags.apiKeyEnv ?? (isMoved ? undefined : keyVariable(peer));
  const known = PROVIDERS.find(({ origin, names }) => (url ? origin === originOf(url) : names.test(peer.name)));
  if (known) return { model: `${known.provider}:${peer.name}`, baseUrl: undefined, apiKeyEnv };
  if (!url) throw new InputError(`The provider of the config's model "${peer.name}" is unknown. Give --model.`);
  if (!apiKeyEnv && (peer.key || url.startsWith('https:')))
    tell(`No key is sent to ${originOf(url)}. If it needs one, name its variable with --api-key-env.`);
  return { model: `compatible:${peer.name}`, baseUrl: url, apiKeyEnv };
}

export function hasLiteralKey({ key }: PeerModel): boolean {
  return Boolean(key) && !VARIABLE.test(key!);
}

export function usesLiteralKey({ apiKeyEnv = '' }: Endpoint): boolean {
  return apiKeyEnv.startsWith(LENT);
}

/** A key that is written out is put in a variable of this process, so that a run stores only that variable's name. */
export function keyVariable(peer: PeerModel): string | undefined {
  if (!hasLiteralKey(peer)) return VARIABLE.exec(peer.key ?? '')?.[1];
  const owner = createHash('sha256').update(`${peer.url} ${peer.name}`).digest('hex');
  const variable = LENT + owner.slice(0, 10).toUpperCase();
  process.env[variable] = peer.key;
  return variable;
}
