import { dashed } from '../common/settings.ts';
import type { Settings } from '../lineage/run.ts';
import { priceOf } from '../model/plan.ts';
import { type ModelSettings, modelSettingsSchema } from '../model/settings.ts';
import { isHosted, parseSpec } from '../model/spec.ts';

const FOR_MODELS = [...Object.keys(modelSettingsSchema.shape), 'fallbackModel', 'fallbackPrice'];
const FOR_SERVERS = ['apiKeyEnv', 'reasoningEffort', 'callTimeout'];

const flagOf = (option: string): string => `--${dashed(option)}`;

/** A notice for each option that was given and will do nothing. It is no error, as a script may vary the others. */
export async function idleOptions(options: Settings, models: readonly ModelSettings[]): Promise<string[]> {
  const unused = (names: readonly string[], cause: string): string[] => {
    const flags = names.filter((name) => options[name] !== undefined).map(flagOf);
    return flags.length > 0 ? [`Not used, as ${cause}: ${flags.join(', ')}.`] : [];
  };
  if (models.length === 0) return unused(FOR_MODELS, 'this run calls no model');
  const distinct = [...new Map(models.map((settings) => [settings.model, settings])).values()];
  const hosted = distinct.filter(({ model }) => isHosted(parseSpec(model)));
  const notices = [
    hosted.length === 0 ? unused(FOR_SERVERS, 'no model runs on a server') : [],
    options.fallbackModel === undefined ? unused(['fallbackPrice'], 'there is no --fallback-model') : [],
    hosted.length === distinct.length && options.decoding === 'grammar'
      ? unused(['decoding'], 'only the embedded model can follow a grammar')
      : [],
  ].flat();
  for (const settings of options.maxCost === undefined ? [] : hosted) {
    if (!(await priceOf(settings)))
      notices.push(`${settings.model} has no key and no price, so its calls do not count towards --max-cost.`);
  }
  return notices;
}
