import { InputError } from '../../../common/errors.ts';
import { validate } from '../../../common/validate.ts';
import type { Waiting } from '../../../model/embedded/cache.ts';
import { endpointOf } from '../../../model/hosted/endpoint.ts';
import { planModels } from '../../../model/plan.ts';
import { modelSettingsSchema } from '../../../model/settings.ts';
import { isHosted, parseSpec } from '../../../model/spec.ts';
import { callWork } from '../messages.ts';
import type { Service } from './evaluations.ts';
import type { WorkerSettings } from './options.ts';
import type { Shelf } from './shelf.ts';

/** A service for each model that the owner names, by its route. A model is loaded when it is first called. */
export async function callServices(
  { models, baseUrl, concurrency }: WorkerSettings,
  shelf: Shelf,
  waiting: Waiting,
): Promise<[string, Service][]> {
  const named = models.map((model) => modelSettingsSchema.parse({ model, baseUrl }));
  for (const settings of named) {
    const spec = parseSpec(settings.model);
    const isKeyless = isHosted(spec) && (spec.provider === 'compatible' || baseUrl) && !endpointOf(spec, settings).key;
    if (spec.provider !== 'local' && !isKeyless)
      throw new InputError(`A worker serves only models that need no key. A run calls ${settings.model} by itself.`);
  }
  const tell = (text: string): void => waiting.onNotice({ type: 'message', text });
  return (await planModels(named, {})).models.map(({ model, baseUrl }) => {
    const spec = parseSpec(model);
    const service: Service = (work, signal) => {
      const { prompt, settings: asked } = validate(callWork, work, 'The job');
      const settings = { ...asked, model, baseUrl };
      if (isHosted(spec)) {
        const open = async () => (await import('../../../model/hosted/hosted.ts')).openHosted(spec, settings, tell);
        return shelf.use(settings, open, ({ send }) => send(prompt, signal));
      }
      const options = { ...waiting, parallel: concurrency, contextTokens: asked.contextTokens };
      const open = async () => (await import('../../../model/embedded/embedded.ts')).openEmbedded(spec.name, options);
      return shelf.use([model, asked.contextTokens], open, (loaded) => loaded.modelFor(settings)(prompt, signal));
    };
    return [model, service];
  });
}
