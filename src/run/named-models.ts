import { type ModelSettings, modelSettingsSchema } from '../model/settings.ts';

/** A model as a user gave it, before its settings are checked. */
export type NamedModel = Partial<ModelSettings> & Pick<ModelSettings, 'model'>;

export const DEFAULT_MODEL = modelSettingsSchema.shape.model.parse(undefined);

/** From a name, an object of settings, or nothing, which stands for the default model. */
export function namedModel(choice: unknown): NamedModel {
  const own: { model?: unknown } = typeof choice === 'object' && choice !== null ? choice : { model: choice };
  return { ...own, model: String(own.model ?? DEFAULT_MODEL) };
}

export const providerOf = ({ model }: NamedModel): string => model.split(':')[0]!.trim().toLowerCase();
export const isServed = (own: NamedModel): boolean => !['local', 'custom'].includes(providerOf(own));
export const needsAddress = (own: NamedModel): boolean => providerOf(own) === 'compatible' && !own.baseUrl;

/** The model for which an address or a key is meant, where it is stated once for several. */
export function serverOwner(models: readonly NamedModel[]): NamedModel | undefined {
  return models.find(needsAddress) ?? models.find(isServed);
}

/** Whether one of the models is on their owner's server, and so may be given its address and key. */
export function sharesServer(own: NamedModel, models: readonly NamedModel[], baseUrl: string | undefined): boolean {
  const owner = serverOwner(models) ?? models[0]!;
  return providerOf(own) === providerOf(owner) && (own.baseUrl ?? baseUrl) === (baseUrl ?? owner.baseUrl);
}
