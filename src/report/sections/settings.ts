import type { Run } from '../../lineage/run.ts';
import { formatNumber, shorten } from '../format.ts';
import { numberColumns, type Section, type Table } from '../section.ts';

const MOST_VALUES = 6;
const LONGEST_VALUE = 2000;

const written = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** What is needed to repeat the runs, and what the models were really sent. */
export function settingsSection(runs: readonly Run[]): Section {
  const values = new Map<string, Set<string>>();
  for (const { command, language, settings, seed } of runs) {
    for (const [name, value] of Object.entries({ command, language: language.name, seed, ...settings })) {
      if (value !== undefined) values.set(name, (values.get(name) ?? new Set<string>()).add(written(value)));
    }
  }
  const settings: Table = {
    name: 'settings',
    caption: `Settings${runs.length > 1 ? '; where runs differ, each value has a line' : ''}.`,
    columns: [{ title: 'Setting' }, { title: 'Value', kind: 'code' }],
    rows: [...values].map(([name, distinct]) => {
      const shown = [...distinct].slice(0, MOST_VALUES).map((value) => shorten(value, LONGEST_VALUE));
      const rest = distinct.size - shown.length;
      return [name, [...shown, ...(rest > 0 ? [`and ${formatNumber(rest)} more`] : [])].join('\n')];
    }),
  };
  return { heading: 'Settings', tables: [settings, versionsTable(runs)].filter(({ rows }) => rows.length > 0) };
}

function versionsTable(runs: readonly Run[]): Table {
  const versions = new Map<string, { cells: string[]; calls: number }>();
  for (const { model, version, sent } of runs.flatMap(({ calls }) => calls)) {
    const sampling = Object.entries(sent).map(([name, value]) => `${name} ${value}`);
    const cells = [model, version, sampling.join(', ') || 'none'];
    const key = JSON.stringify(cells);
    versions.set(key, { cells, calls: (versions.get(key)?.calls ?? 0) + 1 });
  }
  return {
    name: 'model-versions',
    caption: 'The exact models that answered, and the sampling settings that were really used.',
    columns: [
      { title: 'Model', kind: 'code' },
      { title: 'Version', kind: 'code' },
      { title: 'Sampling' },
      ...numberColumns('Calls'),
    ],
    rows: [...versions.values()].map(({ cells, calls }) => [...cells, calls]),
  };
}
