import { groupBy } from '../../common/group-by.ts';
import type { Run } from '../../lineage/run.ts';
import { type Cell, cellOf } from '../../lineage/study.ts';

/** The runs of one cell, or of several cells that are pooled. */
export interface Group {
  readonly label: string;
  readonly runs: readonly Run[];
}

/** Settings that say where a run sets out from, and not what is on trial. */
const CIRCUMSTANCES = ['start', 'seed'];

/** Leaves out a run that only prepared the study, such as by paraphrasing an instruction. */
export const inCells = (runs: readonly Run[]): Run[] => runs.filter(cellOf);

export const variedOf = (run: Run): Cell['varied'] => cellOf(run)?.varied ?? {};
export const isSubtree = ({ settings }: Run): boolean => settings.operator === 'subtree';

/** Each group goes by the parts that its cells' labels share, or else by its key. */
function groupsBy(runs: readonly Run[], keyOf: (run: Run) => unknown): Group[] {
  const groups = [...groupBy(runs, keyOf)].map(([key, own]) => {
    const labels = [...new Set(own.map((run) => cellOf(run)!.label))];
    const shared = labels.map((label) => label.split(', ')).reduce((a, b) => a.filter((part) => b.includes(part)));
    return { key, label: shared.join(', '), runs: own };
  });
  const namesakes = groupBy(groups, ({ label }) => label);
  return groups.map(({ key, label, runs: own }) => ({
    label: label && namesakes.get(label)!.length === 1 ? label : String(key ?? 'other'),
    runs: own,
  }));
}

export const cellsOf = (runs: readonly Run[]): Group[] => groupsBy(inCells(runs), (run) => cellOf(run)!.label);

export const bySetting = (runs: readonly Run[], name: string): Group[] => groupsBy(runs, (run) => variedOf(run)[name]);

/** The settings that vary among the runs, those with the most values first. */
export function settingsOf(runs: readonly Run[]): { name: string; count: number }[] {
  return [...new Set(runs.flatMap((run) => Object.keys(variedOf(run))))]
    .map((name) => ({ name, count: new Set(runs.flatMap((run) => variedOf(run)[name] ?? [])).size }))
    .filter(({ count }) => count > 1)
    .sort((a, b) => b.count - a.count);
}

/** What is on trial: the cells, pooled over starts and seeds if each of at least two has met the same ones. */
export function contendersOf(runs: readonly Run[]): Group[] {
  const partOf = (run: Run, isCircumstance: boolean): string =>
    Object.entries(variedOf(run))
      .filter(([name]) => CIRCUMSTANCES.includes(name) === isCircumstance)
      .map(([name, value]) => `${name} ${value}`)
      .join(', ');
  const pooled = groupsBy(runs, (run) => partOf(run, false));
  const met = pooled.map((group) => [...new Set(group.runs.map((run) => partOf(run, true)))].sort().join('\n'));
  return pooled.length > 1 && new Set(met).size === 1 && met[0] ? pooled : cellsOf(runs);
}

/** The two settings with the most values that were tried in combination, the larger first. */
export function crossingOf(runs: readonly Run[]): [rows: string, columns: string] | undefined {
  const names = settingsOf(runs).map(({ name }) => name);
  const variesWithin = (outer: string, inner: string): boolean =>
    bySetting(runs, outer).some((group) => settingsOf(group.runs).some(({ name }) => name === inner));
  return names
    .flatMap((rows, index) => names.slice(index + 1).map((columns): [string, string] => [rows, columns]))
    .find(([rows, columns]) => variesWithin(rows, columns) && variesWithin(columns, rows));
}
