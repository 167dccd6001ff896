import { bootstrapInterval } from '../../analysis/statistics/bootstrap.ts';
import { meanOf } from '../../analysis/statistics.ts';
import { valuesOf } from '../../analysis/study/contests.ts';
import { type Criterion, noveltyCriterion } from '../../analysis/study/criterion.ts';
import { bySetting, crossingOf, type Group, isSubtree, settingsOf } from '../../analysis/study/groups.ts';
import { representativesOf } from '../../analysis/study/representatives.ts';
import { LEVELS } from '../../analysis/trace.ts';
import type { Run } from '../../lineage/run.ts';
import { barsFigure } from '../figures/bars.ts';
import { stripFigure } from '../figures/strip.ts';
import { type Figure, numberColumns, type Section, type Table } from '../section.ts';
import { MOST_SERIES } from './featured.ts';

const MOST_BARS = 40;

/** How the unique counts of chains depend on the start, the instruction, and two settings together. */
export async function effectsSection(runs: readonly Run[], horizon?: number): Promise<Section[]> {
  const criteria = LEVELS.map((level) => noveltyCriterion(level, horizon));
  const crossing = crossingOf(runs);
  const crossed = crossing && (await crossedParts(runs, crossing, criteria));
  const figures = [...(await startFigures(runs, criteria)), ...(crossed?.figures ?? [])];
  const tables = [picksTable(runs), ...(crossed?.tables ?? [])].filter(({ rows }) => rows.length > 0);
  return figures.length + tables.length > 0 ? [{ heading: 'What the settings change', figures, tables }] : [];
}

async function startFigures(runs: readonly Run[], criteria: readonly Criterion[]): Promise<Figure[]> {
  if (!settingsOf(runs).some(({ name }) => name === 'start')) return [];
  const groups = bySetting(runs, 'start').flatMap(({ label, runs: own }) => [
    { label: `${label}, model`, runs: own.filter((run) => !isSubtree(run)) },
    { label: `${label}, subtree`, runs: own.filter(isSubtree), isBaseline: true },
  ]);
  const figures: Figure[] = [];
  for (const [index, criterion] of criteria.entries()) {
    const rows = groups
      .map((group) => ({ ...group, values: valuesOf(group.runs, criterion) }))
      .filter(({ values }) => values.length > 0)
      .map((row) => ({ ...row, centre: meanOf(row.values), interval: bootstrapInterval(row.values, meanOf) }));
    if (rows.length === 0) continue;
    figures.push({
      name: `${LEVELS[index]}s-by-start`,
      caption: `The ${criterion.name} of each chain by its start, with the mean and its 95% bootstrap interval.`,
      svg: await stripFigure(criterion.name, rows, 300),
    });
  }
  return figures;
}

async function crossedParts(
  runs: readonly Run[],
  [down, across]: readonly [string, string],
  criteria: readonly Criterion[],
): Promise<Required<Pick<Section, 'figures' | 'tables'>> | undefined> {
  const [rows, columns] = [bySetting(runs, down), bySetting(runs, across)];
  if (columns.length > MOST_SERIES) return undefined;
  const members = new Map(columns.map((column) => [column, new Set(column.runs)]));
  const valuesAt = (row: Group, column: Group, criterion: Criterion): readonly number[] =>
    valuesOf(
      row.runs.filter((run) => members.get(column)!.has(run)),
      criterion,
    );
  const titles = columns.flatMap(({ label }) => LEVELS.map((level) => `${label}: ${level}s`));
  const table: Table = {
    name: 'unique-counts',
    caption: `Mean unique programs and ${criteria[1]!.name}, by ${down} and ${across}. A blank has no run that counts.`,
    columns: [{ title: down }, ...numberColumns(...titles)],
    rows: rows.map((row) => [
      row.label,
      ...columns
        .flatMap((column) => criteria.map((criterion) => valuesAt(row, column, criterion)))
        .map((values) => (values.length > 0 ? meanOf(values) : '')),
    ]),
  };
  const figures: Figure[] = [];
  for (const [index, criterion] of rows.length * columns.length <= MOST_BARS ? criteria.entries() : []) {
    const bars = rows
      .flatMap((row) => columns.map((column) => ({ row, column, values: valuesAt(row, column, criterion) })))
      .filter(({ values }) => values.length > 0)
      .map(({ row, column, values }) => ({
        group: row.label,
        label: column.label,
        value: meanOf(values),
        interval: bootstrapInterval(values, meanOf),
      }));
    if (bars.length === 0) continue;
    figures.push({
      name: `${LEVELS[index]}s-by-settings`,
      caption: `Mean ${criterion.name} by ${down} and ${across}. A line is a 95% bootstrap interval, from three runs on.`,
      svg: await barsFigure(criterion.name, bars),
    });
  }
  return { figures, tables: [table] };
}

function picksTable(runs: readonly Run[]): Table {
  return {
    name: 'representative-instructions',
    caption:
      'The instructions with the most, the median and the fewest programs, and the fewest skeletons, by their means over complete chains. Another study takes these four with --instructions and this folder.',
    columns: [{ title: 'Role' }, { title: 'Instruction' }, ...numberColumns('Programs', 'Skeletons')],
    rows: representativesOf(runs).map(({ role, instruction, program, skeleton }) => [
      role,
      instruction,
      program,
      skeleton,
    ]),
  };
}
