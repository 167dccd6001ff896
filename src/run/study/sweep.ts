import { InputError } from '../../common/errors.ts';
import { defined, isSettings } from '../../common/settings.ts';
import type { Settings } from '../../lineage/run.ts';
import { limitsShape } from '../limits.ts';

export const MAX_RUNS = 10_000;

/** One value of these is itself a list, so only a list of lists sweeps them. */
const LIST_VALUED = [
  'price',
  'fallbackPrice',
  'functions',
  'constants',
  'files',
  'features',
  'models',
  'columns',
  'ignore',
  'without',
];
const OF_THE_WHOLE = [...Object.keys(limitsShape), 'out', 'command', 'cells', 'paraphrases'];

/** Every combination of the lists in the settings, for each of the `cells`. The first list changes slowest. */
export function combinationsOf({ cells = [{}], ...shared }: Settings): Settings[] {
  if (!Array.isArray(cells) || cells.length === 0 || !cells.every(isSettings)) {
    throw new InputError('cells: expected a list of settings, such as "- { method: gp, population: 100 }".');
  }
  const listed = OF_THE_WHOLE.find((key) => Array.isArray(shared[key]));
  const misplaced = listed ?? OF_THE_WHOLE.find((key) => cells.some((cell) => key in cell));
  if (misplaced) throw new InputError(`${misplaced}: it holds for the whole study, so give it once, outside "cells".`);
  const grids = cells.map((cell) => Object.entries({ ...shared, ...defined(cell) }).map(axisOf));
  refuseIfTooMany(
    grids.reduce((sum, axes) => sum + axes.reduce((product, { values }) => product * values.length, 1), 0),
    'combinations',
  );
  return grids.flatMap((axes) =>
    axes.reduce<Settings[]>(
      (partial, { key, values }) => partial.flatMap((earlier) => values.map((value) => ({ ...earlier, [key]: value }))),
      [{}],
    ),
  );
}

export function refuseIfTooMany(count: number, things: string): void {
  if (count > MAX_RUNS) throw new InputError(`The study has at least ${count} ${things}; the limit is ${MAX_RUNS}.`);
}

function axisOf([key, value]: [string, unknown]): { key: string; values: readonly unknown[] } {
  if (!Array.isArray(value) || (LIST_VALUED.includes(key) && !value.some(Array.isArray)))
    return { key, values: [value] };
  if (value.length === 0) throw new InputError(`${key}: the list is empty, so there is nothing to run.`);
  return { key, values: value };
}
