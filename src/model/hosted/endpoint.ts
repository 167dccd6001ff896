import { InputError } from '../../common/errors.ts';
import type { ModelSettings } from '../settings.ts';
import type { HostedProvider, HostedSpec } from '../spec.ts';

/** Where a model's calls go, and the one key that may go with them. It is never stored. */
export interface Endpoint extends HostedSpec {
  readonly baseUrl: string;
  readonly key: { readonly variable: string; readonly value: string } | undefined;
}

interface Home {
  readonly url: string;
  readonly keyVariables: readonly string[];
  /** What the provider's own SDK reads to go elsewhere. */
  readonly urlVariable: string;
}

const HOMES: Partial<Record<HostedProvider, Home>> = {
  openai: { url: 'https://api.openai.com/v1', keyVariables: ['OPENAI_API_KEY'], urlVariable: 'OPENAI_BASE_URL' },
  anthropic: {
    url: 'https://api.anthropic.com/v1',
    keyVariables: ['ANTHROPIC_API_KEY'],
    urlVariable: 'ANTHROPIC_BASE_URL',
  },
  google: {
    url: 'https://generativelanguage.googleapis.com/v1beta',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
  },
};

const isAt = (home: Home, url: string): boolean => URL.parse(url)?.origin === new URL(home.url).origin;

export function endpointOf(spec: HostedSpec, settings: ModelSettings): Endpoint {
  const baseUrl = settings.baseUrl === undefined ? homeUrl(spec) : cleanUrl(settings.baseUrl, spec.provider);
  const usual = Object.values(HOMES).find((home) => isAt(home, baseUrl))?.keyVariables;
  const variables = settings.apiKeyEnv === undefined ? usual : [settings.apiKeyEnv];
  const key = variables && readKey(variables, settings.model);
  if (key && isSecret(key.value) && baseUrl.includes(key.value)) {
    throw new InputError('The base URL holds the key, and would be stored with the run. Take the key out of it.');
  }
  return { ...spec, baseUrl, key };
}

/** Local servers take placeholders such as `ollama` or `x`, which may well occur in a URL or a program. */
export function isSecret(key: string): boolean {
  return key.length >= 8;
}

function homeUrl({ provider, name }: HostedSpec): string {
  const home = HOMES[provider];
  if (!home) throw new InputError(`compatible:${name} needs --base-url, such as http://localhost:11434/v1 for Ollama.`);
  const elsewhere = process.env[home.urlVariable];
  // The key may then belong to either host, so neither is safe to guess.
  if (elsewhere && !isAt(home, elsewhere)) {
    throw new InputError(
      `${home.urlVariable} names another server, and ramify does not follow it. To use that server, give --base-url ` +
        `and --api-key-env. To use ${provider} itself, unset it or give --base-url ${home.url}.`,
    );
  }
  return home.url;
}

/** No message shows the URL, as a faulty one may hold a secret. */
function cleanUrl(text: string, provider: HostedProvider): string {
  const url = URL.parse(text);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new InputError('The base URL must be an http:// or https:// address, such as http://localhost:11434/v1.');
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new InputError(
      'The base URL is stored with the run, so it must hold no user name, password, ?query or #fragment. ' +
        'Put a key in an environment variable, and name that with --api-key-env.',
    );
  }
  const path = url.pathname.replace(/\/(chat\/completions|messages)\/?$/, '').replace(/\/$/, '');
  const home = HOMES[provider];
  return url.origin + (path || (home ? new URL(home.url).pathname : ''));
}

function readKey(variables: readonly string[], model: string): NonNullable<Endpoint['key']> {
  for (const variable of variables) {
    const value = process.env[variable]?.trim();
    if (!value) continue;
    if (/[^!-~]/.test(value))
      throw new InputError(`The key in ${variable} has a space or a character that no key has.`);
    return { variable, value };
  }
  const [wanted = ''] = variables;
  const isPlainlyAName = /^[A-Z][A-Z\d]{0,14}(_[A-Z\d]{1,15})*$/.test(wanted);
  throw new InputError(
    isPlainlyAName
      ? `${model} needs a key, but the environment variable ${wanted} is not set.`
      : `${model} needs a key, but --api-key-env names no environment variable that is set. ` +
          'Give the name of the variable, such as MY_API_KEY, and not the key itself.',
  );
}
