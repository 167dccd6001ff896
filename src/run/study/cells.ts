import { dirname, isAbsolute, relative, sep } from 'node:path';
import { InputError } from '../../common/errors.ts';
import { groupBy } from '../../common/group-by.ts';
import { excerpt } from '../../common/suggest.ts';
import type { Settings } from '../../lineage/run.ts';
import type { Cell } from '../../lineage/study.ts';
import { modelSettingsSchema } from '../../model/settings.ts';
import { type StoredTable, storedForRuns } from '../generational/stored-table.ts';
import type { JobPlan, PlannedRun } from '../job.ts';
import { refuseLongWork } from '../limits.ts';
import { namedModel } from '../named-models.ts';
import { refuseIfTooMany } from './sweep.ts';

/** A combination of settings, and its repeats. */
export interface Combination {
  readonly settings: Settings;
  readonly runs: readonly PlannedRun[];
}

type Values = Map<string, Cell['varied'][string] | undefined>;

const NEED_A_MODEL = [...Object.keys(modelSettingsSchema.shape), 'fallbackModel', 'instruction', 'prompts'];
/** Chains from different starts that drew the same numbers could merge into one walk, and be no independent repeats. */
const SEEDS_FOR_A_START = 100_000;
const PATHS = ['data', 'task', 'program', 'evaluator', 'config', 'checkpoint', 'start', 'language'];
/** Their values say what they are. */
const SELF_NAMING = ['operator', 'method', 'model', 'language', 'example', 'instruction'];

/** Merges the combinations that would run alike, and gives each run its cell. `names` holds instructions' names. */
export function runsInCells(combinations: readonly Combination[], names: ReadonlyMap<string, string>): PlannedRun[] {
  const keys = [...new Set(combinations.flatMap(({ settings }) => Object.keys(settings)))].filter(
    (key) => key !== 'repeats' && key !== 'label',
  );
  const alike = new Map<string, Combination & { values: Values }>();
  const modelNames = namesOfModels(combinations.map(({ settings }) => settings.model));
  for (const combination of combinations) {
    const values = valuesOf(combination, keys, modelNames);
    const identity = identityOf(combination.runs[0]!);
    const twin = alike.get(identity);
    for (const [key, value] of twin?.values ?? []) if (values.get(key) !== value) values.delete(key);
    alike.set(identity, { ...(twin && twin.runs.length >= combination.runs.length ? twin : combination), values });
  }
  const cells = [...alike.values()];
  const plans = cells.flatMap(({ runs }) => runs.map(({ plan }) => plan));
  refuseIfTooMany(plans.length, 'runs');
  refuseLongWork(plans);
  refuseSharedRuns(cells);
  const differsAmong = (some: typeof cells, key: string): boolean =>
    new Set(some.flatMap(({ values }) => (values.has(key) ? [values.get(key)] : []))).size > 1;
  const differing = keys.filter((key) => differsAmong(cells, key));
  for (const key of differing.filter((name) => PATHS.includes(name))) shortenPaths(cells, key);
  // A label stands for its entry of `cells`, and not for the lists that cross it.
  const toName = new Map(
    [...groupBy(cells, ({ settings }) => settings.label)].map(([label, own]) => [
      label,
      label === undefined ? differing : differing.filter((key) => differsAmong(own, key)),
    ]),
  );
  const starts = [...new Set(cells.map(({ values }) => values.get('start')))];
  const uses = new Map<string, number>();
  return cells.flatMap(({ settings, runs, values }, index) => {
    const varied = Object.fromEntries(
      differing.flatMap((key) => (values.get(key) === undefined ? [] : [[key, values.get(key)!]])),
    );
    const name = labelOf(varied, toName.get(settings.label)!, names, settings.label);
    uses.set(name, (uses.get(name) ?? 0) + 1);
    const cell: Cell = { index, label: uses.get(name) === 1 ? name : `${name} (${uses.get(name)})`, varied };
    return runs.map((run) => ({
      ...run,
      seed: run.seed + SEEDS_FOR_A_START * starts.indexOf(values.get('start')),
      settings: {
        ...run.settings,
        ...Object.fromEntries(differing.map((key) => [key, run.settings[key] ?? varied[key]])),
      },
      plan: { ...withTable(run.plan, (table) => storedForRuns(table, plans.length)), cell },
    }));
  });
}

/** Repeats count up from each seed. A run in two cells would pass for two independent ones. */
function refuseSharedRuns(cells: readonly Combination[]): void {
  if (new Set(cells.map(({ runs }) => runs[0]!.seed)).size === 1) return;
  for (const namesakes of groupBy(cells, ({ runs }) => identityOf({ ...runs[0]!, seed: 0 })).values()) {
    const seeds = namesakes.flatMap(({ runs }) => runs.map(({ seed }) => seed)).sort((a, b) => a - b);
    const shared = seeds.find((seed, at) => seed === seeds[at + 1]);
    if (shared !== undefined)
      throw new InputError(
        `seed: repeats count up from each seed, so seed ${shared} would run twice. Give one seed and more repeats, or seeds further apart.`,
      );
  }
}

/** Leaves out the folder that the files share, which could fill a label. */
function shortenPaths(cells: readonly { values: Values }[], key: string): void {
  const files = cells.filter(({ values }) => isAbsolute(String(values.get(key))));
  const paths = files.map(({ values }) => String(values.get(key)));
  let folder = dirname(paths[0] ?? sep);
  while (folder !== dirname(folder) && !paths.every((path) => path.startsWith(folder + sep))) folder = dirname(folder);
  for (const [at, { values }] of files.entries()) values.set(key, relative(folder, paths[at]!));
}

function identityOf({ language, seed, plan: whole }: PlannedRun): string {
  const plan = withTable(whole, ({ hash }) => hash);
  return JSON.stringify([language, seed, plan.models.length > 0 ? plan : { ...plan, instruction: undefined }]);
}

/** The plan with something else in place of its table, where it has one. */
function withTable(plan: JobPlan, replace: (table: StoredTable) => unknown): JobPlan & Settings {
  const { task } = plan as { task?: { table?: StoredTable } };
  return task?.table ? { ...plan, task: { ...task, table: replace(task.table) } } : plan;
}

/** A setting that is ignored has no entry. One that is left to its default has the value that the run states. */
function valuesOf({ settings, runs }: Combination, keys: readonly string[], modelNames: Map<unknown, string>): Values {
  const { plan, settings: stated } = runs[0]!;
  const heeded = keys.filter((key) => plan.models.length > 0 || !NEED_A_MODEL.includes(key));
  return new Map(
    heeded.map((key) => {
      const given = settings[key] ?? stated[key];
      // "4" and "LLM" go by what they were read as.
      const value =
        typeof given === 'string' && given.trim().toLowerCase() === String(stated[key]) ? stated[key] : given;
      return [key, (key === 'model' && modelNames.get(value)) || shown(value)];
    }),
  );
}

/** A model goes by its label or name, with as many of its own settings as tell it from its namesakes. */
function namesOfModels(choices: readonly unknown[]): Map<unknown, string> {
  const models = [...new Set(choices)].map((choice) => ({ choice, own: namedModel(choice) }));
  return new Map(
    models.map(({ choice, own }) => {
      const namesakes = models.filter((other) => other.own.model === own.model);
      const marks = Object.entries<unknown>(own)
        .filter(([key, value]) => namesakes.some((other) => shown((other.own as Settings)[key]) !== shown(value)))
        .map(([key, value]) => `${key} ${shown(value)}`);
      const name = `${own.model}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`;
      return [choice, String((own as Settings).label ?? name)];
    }),
  );
}

function shown(value: unknown): Cell['varied'][string] | undefined {
  if (typeof value !== 'object' || value === null) return (value ?? undefined) as Cell['varied'][string] | undefined;
  return Array.isArray(value) ? value.map(shown).join(',') : JSON.stringify(value);
}

function labelOf(
  varied: Cell['varied'],
  keys: readonly string[],
  names: ReadonlyMap<string, string>,
  own: unknown,
): string {
  const parts = Object.entries(varied).flatMap(([key, value]) => {
    if (!keys.includes(key)) return [];
    // An instruction already says that a model is asked.
    if (value === 'llm' && ('instruction' in varied || 'model' in varied)) return [];
    const text = (key === 'instruction' && names.get(String(value))) || excerpt(String(value).replace(/\s+/g, ' '));
    return SELF_NAMING.includes(key) ? text : `${key} ${text}`;
  });
  return [own ?? [], parts].flat().join(', ') || 'default';
}
