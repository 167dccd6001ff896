import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { measure } from '../analysis/measures.ts';
import { messageOf, RamifyError } from '../common/errors.ts';
import type { Language } from '../language/language.ts';
import { restoreLanguage } from '../language/load.ts';
import type { Run } from '../lineage/run.ts';
import { isStudy } from '../report/measured-run.ts';
import { raceVerdict } from '../report/sections/race.ts';
import { type MeasuredRun, verdictOf } from '../report/verdict.ts';
import { REPORT_FILE } from '../store/folder.ts';
import type { Stored } from '../store/reader.ts';
import { type CellSummary, summariseCells } from './cells.ts';
import { type RunSummary, summaryOf } from './summary.ts';

export interface Result extends Pick<Stored, 'unanswered'> {
  /** The run's folder. */
  readonly out: string;
  /** The path of `report.html`. */
  readonly report: string;
  /** What was found, in plain words. */
  readonly verdict: string;
  /** One for each repeat or audited input. */
  readonly runs: readonly RunSummary[];
  /** One for each cell of a study that has several. */
  readonly cells?: readonly CellSummary[];
  /** The paths of the figures and tables, where they were asked for. */
  readonly files?: readonly string[];
}

export async function measureAll(runs: readonly Run[]): Promise<MeasuredRun[]> {
  const languages = new Map<string, Language>();
  const measured: MeasuredRun[] = [];
  for (const run of runs) {
    const key = JSON.stringify(run.language);
    const language = languages.get(key) ?? (await restoreLanguage(run.language));
    languages.set(key, language);
    measured.push({ run, language, measures: measure(run, language) });
  }
  return measured;
}

export function resultOf({ folder, runs, unanswered }: Stored, measured: readonly MeasuredRun[]): Result {
  return {
    out: folder,
    report: join(folder, REPORT_FILE),
    verdict: raceVerdict(runs, folder) ?? verdictOf(measured),
    runs: measured.map(summaryOf),
    unanswered,
    ...(isStudy(measured) && { cells: summariseCells(runs) }),
  };
}

export interface ReportOptions {
  /** Also write each figure as SVG and PNG to `figures/`, and each table as CSV to `tables/`. */
  readonly figures?: boolean;
}

/** Measures stored runs and writes their report. */
export async function publish(stored: Stored, { figures }: ReportOptions = {}): Promise<Result> {
  const measured = await measureAll(stored.runs);
  const result = resultOf(stored, measured);
  const { renderReport, sectionsOf } = await import('../report/report.ts');
  const sections = await sectionsOf(measured);
  await save(result.report, await renderReport(measured, sections));
  if (!figures) return result;
  const { filesOf } = await import('../report/files.ts');
  const files: string[] = [];
  for await (const [name, data] of filesOf(sections)) {
    files.push(join(stored.folder, name));
    await save(files.at(-1)!, data);
  }
  return { ...result, files };
}

async function save(path: string, data: string | Buffer): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, data);
  } catch (error) {
    throw new RamifyError(`Cannot write ${path}: ${messageOf(error)}. The run is stored; try "ramify report" later.`);
  }
}
