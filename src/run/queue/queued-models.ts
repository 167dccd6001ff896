import { validate } from '../../common/validate.ts';
import type { Prompt, Reply } from '../../lineage/call.ts';
import { FailedTry, ModelError } from '../../model/errors.ts';
import { endpointOf } from '../../model/hosted/endpoint.ts';
import type { Model } from '../../model/model.ts';
import type { PoolOptions } from '../../model/pool.ts';
import type { ModelSettings } from '../../model/settings.ts';
import { isEmbedded, isHosted, parseSpec } from '../../model/spec.ts';
import { type Dispatcher, MOST_DEATHS } from './dispatcher.ts';
import { callWork, replySchema } from './messages.ts';

const ON_THIS_MACHINE = /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])(:|\/|$)/;

/** Whether a model's calls can go to workers. They know it by name alone, so no other of `all` may have that name. */
export function travels(settings: ModelSettings, all: readonly ModelSettings[]): boolean {
  const spec = parseSpec(settings.model);
  if (!isHosted(spec)) return spec.provider === 'local';
  const isAmbiguous = all.some(({ model, baseUrl }) => model === settings.model && baseUrl !== settings.baseUrl);
  return !isAmbiguous && !endpointOf(spec, settings).key;
}

/** Sends the calls of models that need no key to the workers that serve them. */
export function queuedModels(dispatcher: Dispatcher, all: readonly ModelSettings[]): PoolOptions['elsewhere'] {
  return async (settings, openHere) => {
    if (!travels(settings, all)) return undefined;
    const route = settings.model;
    const places = (): number => dispatcher.roster.places(route);
    const onWorkers = queuedModel(dispatcher, settings);
    if (isEmbedded(route)) return { send: onWorkers, worstCost: () => 0, endpoint: route, places };
    const here = await openHere();
    let answersHere: boolean | undefined;
    const send: Model = async (prompt, signal) => {
      if (places() > 0 || answersHere === false) return onWorkers(prompt, signal);
      try {
        const reply = await here.send(prompt, signal);
        answersHere = true;
        dispatcher.tellOnce(`No worker serves ${route}, so this machine calls it. See "ramify worker --help".`);
        return reply;
      } catch (error) {
        // "localhost" may well mean each worker's machine, and not this one.
        const isUnreachable = error instanceof FailedTry && error.kind === 'unreachable';
        if (answersHere || !isUnreachable || !ON_THIS_MACHINE.test(here.endpoint)) throw error;
        answersHere = false;
        dispatcher.tellOnce(`${route}: ${error.message} Its calls are left to the workers.`);
        return onWorkers(prompt, signal);
      }
    };
    return { ...here, send, places };
  };
}

function queuedModel(dispatcher: Dispatcher, settings: ModelSettings): Model {
  const { model: route } = settings;
  const sent = callWork.shape.settings.parse(settings);
  const takersOf = new WeakMap<Prompt, Set<string>>();
  return async (prompt, signal): Promise<Reply> => {
    const takers = takersOf.get(prompt) ?? new Set<string>();
    takersOf.set(prompt, takers);
    const order = { route, work: { settings: sent, prompt }, isRepeatable: false, takers };
    const ending = await dispatcher.dispatch(order, signal).catch((reason) => {
      // A call that no worker began is not charged.
      throw takers.size === 0 ? new FailedTry('unreachable', 'The call was withdrawn.') : reason;
    });
    if (ending.type === 'done') return validate(replySchema, ending.value, `The reply from worker ${ending.worker}`);
    if (ending.type === 'fatal')
      throw new ModelError('unavailable', `${route}: A call was given up, as ${MOST_DEATHS} workers died on it.`);
    const message = `Worker ${ending.worker}: ${ending.message}`;
    throw ending.type === 'lost'
      ? new FailedTry(ending.kind ?? 'lost', message)
      : new FailedTry(ending.kind ?? 'unavailable', message, ending.retryAfter);
  };
}
