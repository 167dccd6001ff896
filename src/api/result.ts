import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { measure } from '../analysis/measures.ts';
import { messageOf, RamifyError } from '../common/errors.ts';
import type { Language } from '../language/language.ts';
import { restoreLanguage } from '../language/load.ts';
import type { Run } from '../lineage/run.ts';
import { type MeasuredRun, verdictOf } from '../report/verdict.ts';
import type { Stored } from '../run/session.ts';
import { REPORT_FILE } from '../store/folder.ts';
import { type RunSummary, summaryOf } from './summary.ts';

export interface Result {
  /** The run's folder. */
  readonly out: string;
  /** The path of `report.html`. */
  readonly report: string;
  /** What was found, in plain words. */
  readonly verdict: string;
  /** One for each repeat or audited input. */
  readonly runs: readonly RunSummary[];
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

export function resultOf(folder: string, measured: readonly MeasuredRun[]): Result {
  return {
    out: folder,
    report: join(folder, REPORT_FILE),
    verdict: verdictOf(measured),
    runs: measured.map(summaryOf),
  };
}

/** Measures stored runs and writes their report. */
export async function publish({ folder, runs }: Stored): Promise<Result> {
  const measured = await measureAll(runs);
  const result = resultOf(folder, measured);
  const { renderReport } = await import('../report/report.ts');
  await writeFile(result.report, await renderReport(measured)).catch((error) => {
    throw new RamifyError(
      `Cannot write ${result.report}: ${messageOf(error)}. The run is stored; try "ramify report" later.`,
    );
  });
  return result;
}
