import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { defined, isSettings } from '../../common/settings.ts';
import { didYouMean } from '../../common/suggest.ts';
import { validate } from '../../common/validate.ts';
import type { Settings } from '../../lineage/run.ts';
import { chainOptionsSchema, DEFAULT_INSTRUCTION, planChain } from '../chain/plan.ts';
import { planEvolution } from '../evolve/plan.ts';
import { generationalOptionsSchema } from '../generational/options.ts';
import type { Hooks } from '../hooks.ts';
import type { Prepared } from '../job.ts';
import { limitsShape } from '../limits.ts';
import { type Combination, runsInCells } from './cells.ts';
import { instructionsFrom } from './instructions.ts';
import { withoutKeys } from './keyless.ts';
import { blanksFor, paraphraseRun } from './paraphrase.ts';
import { apportioned } from './shared-settings.ts';
import { combinationsOf, MAX_RUNS, refuseIfTooMany } from './sweep.ts';

const MAX_PARAPHRASES = 500;
const OWN_KEYS = ['command', 'cells', 'instructions', 'paraphrases', 'label'];
const wholeSchema = z.object({
  ...limitsShape,
  out: z.string().min(1).optional(),
  command: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['chain', 'evolve']))
    .default('chain'),
});

/** The runs of a study's cells, with blanks for the instructions that a model is yet to write. */
export type Study = Prepared & { readonly paraphrasing?: { readonly instruction: string; readonly count: number } };

/** Plans every cell, so that a fault in the last is found before the first is paid for. */
export async function planStudy(settings: Settings, hooks: Hooks, isDryRun: boolean): Promise<Study> {
  refuseMisspeltKeys(settings);
  const names = new Map<string, string>();
  const { paraphrases: count, ...rest } = settings;
  const paraphrasing = count === undefined ? undefined : paraphrasingOf(settings);
  const blanks = paraphrasing && { instruction: blanksFor(paraphrasing.instruction, paraphrasing.count) };
  const swept = combinationsOf(withInstructions({ ...rest, ...blanks }, names));
  const { command, ...options } = validate(wholeSchema, settings);
  if (settings.command === undefined) refuseEvolveKeys(settings);
  const fitted = await apportioned(settings, swept);
  const said = new Set<string>();
  const onNotice: Hooks['onNotice'] = (notice) => {
    if (said.size < said.add(JSON.stringify(notice)).size) hooks.onNotice?.(notice);
  };
  const combinations: Combination[] = [];
  let planned = 0;
  for (const [index, combination] of swept.entries()) {
    const own = optionsOf(fitted[index]!);
    const given = isDryRun ? withoutKeys(own) : own;
    const { runs } = await (command === 'chain' ? planChain(given) : planEvolution(given, { ...hooks, onNotice }));
    // Repeats of cells that turn out alike count once, so this bound only keeps the planning itself small.
    planned += runs.length;
    if (planned > MAX_RUNS * 100) refuseIfTooMany(planned, 'runs');
    combinations.push({ settings: combination, runs });
  }
  return { runs: runsInCells(combinations, names), options, paraphrasing };
}

/** What the store begins with. */
export function staged({ runs, options, paraphrasing }: Study): Prepared {
  return { runs: paraphrasing ? [paraphraseRun(runs, paraphrasing.instruction, paraphrasing.count)] : runs, options };
}

function paraphrasingOf({
  paraphrases,
  instructions,
  instruction = DEFAULT_INSTRUCTION,
}: Settings): Study['paraphrasing'] {
  const [line, ...more] = [instruction].flat();
  if (instructions !== undefined || more.length > 0 || typeof line !== 'string')
    throw new InputError('paraphrases: they are made from one line, so give one "instruction" and no "instructions".');
  return { instruction: line.trim(), count: validate(z.int().min(1).max(MAX_PARAPHRASES), paraphrases, 'paraphrases') };
}

/** Turns each `instructions` into a list under `instruction`, and notes the names. */
function withInstructions(
  { instructions, ...settings }: Record<string, unknown>,
  names: Map<string, string>,
): Settings {
  if (Array.isArray(settings.cells))
    settings.cells = settings.cells.map((cell) => (isSettings(cell) ? withInstructions(cell, names) : cell));
  if (instructions !== undefined && settings.instruction !== undefined)
    throw new InputError('Give "instruction" or "instructions", not both.');
  const source = instructions ?? (Array.isArray(settings.instruction) ? settings.instruction : undefined);
  if (source === undefined) return settings;
  const list = instructionsFrom(source);
  for (const { text, name } of list) names.set(text, name);
  const { instruction: _, ...others } = settings;
  return { instruction: list.map(({ text }) => text), ...others };
}

/** The options of `chain` or `evolve`. In a study, a model's object may also name its fallback and its label. */
function optionsOf({ command: _, label: __, ...options }: Settings): Settings {
  if (!isSettings(options.model)) return options;
  const { label: ___, fallbackModel, fallbackPrice, ...model } = options.model;
  return { ...options, model, ...defined({ fallbackModel, fallbackPrice }) };
}

/** The planners suggest their own keys, but do not know a study's. */
function refuseMisspeltKeys(settings: Settings): void {
  const known = [...OWN_KEYS, ...Object.keys(chainOptionsSchema.shape)];
  for (const key of keysIn(settings).filter((key) => !known.includes(key))) {
    const hint = didYouMean(key, known);
    const isNearlyOwn = OWN_KEYS.some(
      (own) =>
        hint.endsWith(` ${own}?`) && own.slice(0, 2) === key.slice(0, 2) && Math.abs(own.length - key.length) < 2,
    );
    if (isNearlyOwn) throw new InputError(`unknown key "${key}".${hint}`);
  }
}

function refuseEvolveKeys(settings: Settings): void {
  const ofEvolve = [...Object.keys(generationalOptionsSchema.shape), 'task', 'example', 'evaluator'];
  const key = keysIn(settings).find(
    (name) => ofEvolve.includes(name) && !Object.hasOwn(chainOptionsSchema.shape, name),
  );
  if (key) throw new InputError(`${key}: this is a setting of evolve. To compare searches, add "command: evolve".`);
}

function keysIn(settings: Settings): string[] {
  return [settings, settings.cells].flat().filter(isSettings).flatMap(Object.keys);
}
