import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { validate } from '../../common/validate.ts';
import type { WeightedPanel } from '../../operator/code/variation.ts';
import { type NamedModel, namedModel, serverOwner, sharesServer } from '../named-models.ts';
import { panelOf } from '../options.ts';
import { endpointFor } from './config/endpoints.ts';
import type { PeerConfig, Sampling } from './config/peer-config.ts';
import type { CheckedOptions } from './options.ts';

interface Member {
  readonly name: string;
  readonly weight: number;
  readonly options: Partial<CheckedOptions>;
  readonly sampling: Sampling;
}

const DEFAULTS = { temperature: 0.8, retries: 2 };
const NO_ENDPOINT = { baseUrl: undefined, apiKeyEnv: undefined };
const weighted = z.looseObject({ model: z.string(), weight: z.number().min(0).default(1) });

/** The models of a run: those that the user names, or else the config's, or else the embedded one. */
export async function panelsOf(
  options: CheckedOptions,
  config: PeerConfig,
  replyTokens: (model: string) => number,
  tell: (text: string) => void,
): Promise<WeightedPanel[]> {
  const isNamed = options.model !== undefined || options.models !== undefined;
  if (isNamed && (options.primaryModel || options.secondaryModel))
    throw new InputError('Give --model, or --primary-model and --secondary-model, not both.');
  const members =
    isNamed || config.models.length === 0
      ? ownMembers(options, config.sampling)
      : config.models.map((peer) => ({ ...peer, options: endpointFor(peer, options, tell) }));
  const used = members.filter(({ weight }) => weight > 0);
  if (used.length === 0) throw new InputError('At least one model needs a weight above 0.');
  return Promise.all(
    used.map(async ({ name, weight, sampling, options: own }) => ({
      weight,
      models: await panelOf({ ...options, ...own }, { ...DEFAULTS, maxTokens: replyTokens(name), ...sampling }),
    })),
  );
}

function ownMembers(options: CheckedOptions, sampling: Sampling): Member[] {
  const choices = (options.model === undefined && options.models) || [options.model];
  const models = choices.map((model) => validate(weighted, namedModel(model), 'models'));
  const endpoint = { baseUrl: options.baseUrl ?? options.apiBase, apiKeyEnv: options.apiKeyEnv };
  const fallback = namedModel(options.fallbackModel);
  // `panelOf` gives the endpoint to a model or to its fallback, so that one must be on the server.
  const mayHaveIt = (model: NamedModel): boolean =>
    sharesServer(serverOwner([model, fallback]) ?? model, [...models, fallback], endpoint.baseUrl);
  return models.map(({ weight, ...model }) => ({
    name: model.model,
    weight,
    sampling,
    options: { model, ...(mayHaveIt(model) ? endpoint : NO_ENDPOINT) },
  }));
}
