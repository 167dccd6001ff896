import { z } from 'zod';
import { keyed, validate } from '../common/validate.ts';
import { type Lengths, lengthShape } from '../run/extension.ts';
import type { Hooks } from '../run/hooks.ts';
import { type Limits, limitsShape } from '../run/limits.ts';
import { replayRuns } from '../run/replay.ts';
import { resumeRuns } from '../run/session.ts';
import { EXPORTERS, type ExportFormat, exportRows } from '../store/export.ts';
import { readRuns, readStore } from '../store/reader.ts';
import { measureAll, publish, type ReportOptions, type Result, resultOf } from './result.ts';

/** Goes on with a stopped, killed or failed run, or makes one longer. No recorded reply is paid for again. */
export async function resume(folder: string, limits: Limits & Lengths = {}, hooks: Hooks = {}): Promise<Result> {
  return publish(await resumeRuns(folder, validate(keyed({ ...limitsShape, ...lengthShape }), limits), hooks));
}

/** Runs a stored run again from its recorded replies, with no model, and throws if anything comes out otherwise. */
export async function replay(folder: string, hooks: Pick<Hooks, 'signal' | 'problem'> = {}): Promise<Result> {
  const stored = await replayRuns(folder, hooks);
  return resultOf(stored, await measureAll(stored.runs));
}

/** Writes `report.html` anew from a run's store. */
export async function report(folder: string, options: ReportOptions = {}): Promise<Result> {
  const checked = validate(keyed({ figures: z.boolean().optional() }), options);
  return publish(readStore(folder), checked);
}

/** A run's candidates, failed ones too, as the pieces of a file's text. */
export function exportRun(folder: string, format: ExportFormat = 'jsonl'): Iterable<string> {
  const known = validate(z.enum(Object.keys(EXPORTERS) as ExportFormat[]), format, 'format');
  return EXPORTERS[known](exportRows(readRuns(folder)));
}
