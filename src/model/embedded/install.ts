import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { parseGGUFQuantLabel, parseGgufShardFilename } from '@huggingface/gguf';
import type { ListFileEntry } from '@huggingface/hub';
import { InputError } from '../../common/errors.ts';
import { exclusively, type Waiting } from './cache.ts';
import { CHECKPOINT_FILES, checkCheckpoint } from './checkpoint.ts';
import { convertToGguf } from './convert.ts';
import { openRepository, type Repository } from './hub.ts';
import { QUANTISATIONS, type Quantisation } from './quantise.ts';

export interface HubModel {
  readonly repository: string;
  readonly pin: string | undefined;
  /** A quantisation in capitals, or a GGUF file's path in the repository. */
  readonly variant: string | undefined;
}

interface Plan {
  readonly source: ListFileEntry;
  /** The quantisation, or the file's name where it shows none. */
  readonly label: string;
  convert?(path: string, onProgress: (done: number, total: number) => void): AsyncIterable<Uint8Array>;
}

const PREFERRED = ['Q8_0', 'Q4_K_M', 'Q4_0'];
const PROGRESS_STEPS = 200;

/** Puts the model in `folder` as `REVISION.LABEL.gguf`. Only a whole, checked file ever has such a name. */
export async function install(
  model: HubModel,
  folder: string,
  isInstalled: () => boolean,
  waiting: Waiting,
): Promise<void> {
  const repository = await openRepository(model.repository, model.pin, waiting.signal);
  const plan = ggufPlan(repository, model.variant) ?? (await conversionPlan(repository, model.variant));
  const stem = join(folder, `${repository.revision}.${plan.label}`);
  await mkdir(folder, { recursive: true });
  await exclusively(folder, waiting, async (signal) => {
    if (isInstalled()) return;
    const megabytes = Math.ceil(plan.source.size / 1e6);
    waiting.onNotice({ type: 'message', text: `Downloading ${repository.name} (${megabytes} MB), once, to ${folder}` });
    await repository.download(plan.source, `${stem}.download`, progress('Downloading', waiting));
    if (plan.convert) {
      const bytes = plan.convert(`${stem}.download`, progress('Converting', waiting));
      await writeFile(`${stem}.converted`, bytes, { signal });
    }
    signal.throwIfAborted();
    await rename(`${stem}.${plan.convert ? 'converted' : 'download'}`, `${stem}.gguf`);
    await rm(`${stem}.download`, { force: true });
  });
}

function ggufPlan({ name, files }: Repository, variant: string | undefined): Plan | undefined {
  const plans = files
    .filter(({ path }) => /\.gguf$/i.test(path) && !/mmproj/i.test(path))
    .map((source) => ({ source, label: parseGGUFQuantLabel(source.path) ?? basename(source.path).slice(0, -5) }));
  if (plans.length === 0) return undefined;
  const named = (wanted: string): Plan | undefined =>
    plans.find(({ source, label }) => wanted === source.path || wanted === label);
  const plan = variant ? named(variant) : plans.length === 1 ? plans[0] : PREFERRED.map(named).find(Boolean);
  if (!plan) {
    const offered = plans.map(({ source }) => source.path).join(', ');
    throw new InputError(`${name} has no ${variant ?? PREFERRED.join(' or ')}. Add /FILE, one of: ${offered}.`);
  }
  if (parseGgufShardFilename(plan.source.path))
    throw new InputError(`${plan.source.path} is one of several parts. Download them all and name the first.`);
  return plan;
}

async function conversionPlan({ name, files, readJson }: Repository, label = 'Q8_0'): Promise<Plan> {
  const source = files.find(({ path }) => path === 'model.safetensors');
  if (!source) throw new InputError(`${name} has neither a GGUF file nor a single model.safetensors.`);
  if (!Object.hasOwn(QUANTISATIONS, label))
    throw new InputError(`${name} has no ${label}. It can be converted to ${Object.keys(QUANTISATIONS).join(' or ')}.`);
  const described = await Promise.all(CHECKPOINT_FILES.map(async (path) => [path, await readJson(path)]));
  const checkpoint = checkCheckpoint(Object.fromEntries(described), name);
  return {
    source,
    label,
    convert: (path, onProgress) => convertToGguf(path, checkpoint, label as Quantisation, onProgress),
  };
}

function progress(label: string, { onNotice }: Waiting): (done: number, total: number) => void {
  let shown = -1;
  return (done, total) => {
    const step = Math.floor((PROGRESS_STEPS * done) / total);
    if (step > shown) onNotice({ type: 'transfer', label, done, total });
    shown = step;
  };
}
