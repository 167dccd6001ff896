import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError, messageOf, RamifyError } from '../../common/errors.ts';
import { isFile } from '../../common/files.ts';
import { cachePath, type Waiting } from './cache.ts';
import { DEFAULT_EMBEDDED_MODEL, DEFAULT_REVISION } from './default.ts';
import type { HubModel } from './install.ts';

export const OTHER_WAYS =
  'Other ways to run: --model openai:NAME, --model compatible:NAME --base-url URL, --model local:FILE.gguf, ' +
  'or --operator subtree, which needs no model.';

export interface ModelFile {
  readonly path: string;
  /** The repository, revision and quantisation, or the name of the user's own file. */
  readonly version: string;
}

const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?<!\.gguf)(?::([\w-]+)|\/(.+\.gguf))?$/i;
const REFUSED = [401, 403, 404];

/** Finds the GGUF file for what follows `local:`. Only a hub model that is not yet in the cache needs the network. */
export async function locateModel(name: string, waiting: Waiting): Promise<ModelFile> {
  if (isFile(name)) return { path: resolve(name), version: basename(name) };
  const [, repository, quantisation, file] = HUB_NAME.exec(name) ?? [];
  if (!repository)
    throw new InputError(`"${name}" is neither a file nor a model's name on the hub (owner/name).\n${OTHER_WAYS}`);
  const pin = repository === DEFAULT_EMBEDDED_MODEL ? DEFAULT_REVISION : undefined;
  const model: HubModel = { repository, pin, variant: file ?? quantisation?.toUpperCase() };
  const folder = cachePath('models', repository, encodeURIComponent(model.variant ?? 'default'));

  function cached(): ModelFile | undefined {
    for (const entry of existsSync(folder) ? readdirSync(folder) : []) {
      const [, revision, label] = /^(\w+)\.(.+)\.gguf$/.exec(entry) ?? [];
      if (revision && revision === (pin ?? revision))
        return { path: join(folder, entry), version: `${repository}@${revision}:${label}` };
    }
    return undefined;
  }

  try {
    if (!cached()) await (await import('./install.ts')).install(model, folder, () => Boolean(cached()), waiting);
    return cached()!;
  } catch (error) {
    waiting.signal.throwIfAborted();
    throw explained(error, name);
  }
}

function explained(error: unknown, name: string): RamifyError {
  if (error instanceof InputError) return new InputError(`${error.message}\n${OTHER_WAYS}`);
  const { statusCode = 0, cause } = error as { statusCode?: number; cause?: unknown };
  if (REFUSED.includes(statusCode))
    return new InputError(
      `There is no file "${name}", and the hub has no such model or refuses it (HTTP ${statusCode}). ` +
        `Check the name; a gated or private model needs a valid HF_TOKEN.\n${OTHER_WAYS}`,
    );
  const reason = [error, cause].filter(Boolean).map(messageOf).filter(Boolean).join(': ');
  return new RamifyError(`Could not download ${name}: ${reason}. Run again to go on from there.\n${OTHER_WAYS}`);
}
