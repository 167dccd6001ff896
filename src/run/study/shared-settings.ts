import { InputError } from '../../common/errors.ts';
import { defined, isSettings } from '../../common/settings.ts';
import type { Settings } from '../../lineage/run.ts';
import { listingOf } from '../../model/price.ts';
import type { ModelSettings } from '../../model/settings.ts';
import { isServed, type NamedModel, namedModel, needsAddress, providerOf, serverOwner } from '../named-models.ts';

const OF_A_SERVER = ['baseUrl', 'apiKeyEnv'];

/**
 * A server, a key or a price that a study states once may suit only some of its models. It is kept from the others,
 * where it would send a key to a stranger, pass one model off as another, or void the cap on cost.
 */
export async function apportioned(study: Settings, combinations: readonly Settings[]): Promise<Settings[]> {
  const cells = (study.cells ?? []) as Settings[];
  const isShared = (key: string): boolean => study[key] !== undefined && !cells.some((cell) => key in cell);
  let result = combinations;
  const keepFor = (keys: readonly string[], isMeant: (settings: Settings, index: number) => boolean): void => {
    const unset = Object.fromEntries(keys.filter(isShared).map((key) => [key, undefined]));
    // Where no model is named, a task file or a config may hold one.
    if (result.some(isMeant))
      result = result.map((one, at) => (!one.model || isMeant(one, at) ? one : defined({ ...one, ...unset })));
  };

  if (isShared('baseUrl')) {
    keepFor(OF_A_SERVER, (settings) => modelsIn(settings).some(isServed));
    keepFor(OF_A_SERVER, (settings) => modelsIn(settings).some(needsAddress));
  }
  if (isShared('apiKeyEnv')) refuseKeyForSeveral(result);
  if (isShared('price')) {
    const isListed = new Map<string, boolean>();
    const mains = result.map(
      (settings) => ({ baseUrl: settings.baseUrl, ...namedModel(settings.model) }) as ModelSettings,
    );
    for (const main of mains)
      if (!isListed.has(JSON.stringify(main))) isListed.set(JSON.stringify(main), await hasPrice(main));
    keepFor(['price'], (_, at) => !isListed.get(JSON.stringify(mains[at])));
  }
  return [...result];
}

function refuseKeyForSeveral(combinations: readonly Settings[]): void {
  const places = combinations.flatMap((settings) => {
    const owner = serverOwner(modelsIn(settings));
    if (!owner || owner.apiKeyEnv || !settings.apiKeyEnv) return [];
    return owner.baseUrl ?? (settings.baseUrl ? 'base-url' : providerOf(owner));
  });
  if (new Set(places).size > 1)
    throw new InputError(
      'api-key-env: the models are on several servers, and one key would go to them all. In a study file, put it ' +
        'in the model that it is for: { model: NAME, api-key-env: VARIABLE }.',
    );
}

async function hasPrice(own: ModelSettings): Promise<boolean> {
  return providerOf(own) === 'local' || Boolean(own.price ?? (await listingOf(own)));
}

/** The model, then its fallback. */
function modelsIn({ model, fallbackModel }: Settings): NamedModel[] {
  return [model, (isSettings(model) && model.fallbackModel) || fallbackModel].map(namedModel);
}
