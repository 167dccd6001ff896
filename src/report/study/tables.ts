import type { Contest } from '../../analysis/study/contests.ts';
import { cellsOf, variedOf } from '../../analysis/study/groups.ts';
import type { Run } from '../../lineage/run.ts';
import { cellOf } from '../../lineage/study.ts';
import { shorten } from '../format.ts';
import { numberColumns, type Section, type Table } from '../section.ts';
import { formatResult } from './ranking.ts';

const LONGEST_VALUE = 400;

/** What each label stands for. */
export function cellsSection(runs: readonly Run[]): Section {
  const names = [...new Set(runs.flatMap((run) => Object.keys(variedOf(run))))];
  const table: Table = {
    name: 'cells',
    caption: 'The settings in which the cells differ. A blank is one that the cell ignores.',
    columns: [{ title: 'Cell' }, ...names.map((title) => ({ title })), ...numberColumns('Runs')],
    rows: cellsOf(runs).map(({ label, runs: own }) => [
      label,
      ...names.map((name) => shorten(String(variedOf(own[0]!)[name] ?? ''), LONGEST_VALUE)),
      own.length,
    ]),
  };
  return { heading: 'Cells', tables: [table] };
}

/** One row a search. */
export function resultsSection(contest: Contest): Section {
  const { criterion, entrants } = contest;
  const rowsWith = (format: (value: number) => string | number): Table['rows'] =>
    entrants
      .flatMap(({ runs }) => runs)
      .map((run) => {
        const value = criterion.read(run);
        const head = [cellOf(run)!.label, run.status, String(run.id), String(run.seed)];
        return [...head, run.evaluations, run.calls.length, value === undefined ? '' : format(value)];
      });
  const columns = [
    ...['Cell', 'Status'].map((title) => ({ title })),
    ...numberColumns('Run', 'Seed', 'Evaluations', 'Calls', criterion.name),
  ];
  const table: Table = {
    name: 'runs',
    caption: 'Each run, with its result if that counts.',
    columns,
    rows: rowsWith((value) => formatResult(value, contest)),
    data: [columns.map(({ title }) => title), ...rowsWith(Number)],
  };
  return { heading: 'All runs', tables: [table] };
}
