import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Hooks, Run } from '../src/index.ts';
import type { Settings } from '../src/lineage/run.ts';
import { planEvolution } from '../src/run/evolve/plan.ts';
import { startRuns } from '../src/run/session.ts';

/** Runs `evolve` up to its report, in a folder that is then removed. `table` is the text of a CSV file. */
export async function search(options: Settings, table?: string, hooks: Hooks = {}): Promise<Run> {
  const folder = mkdtempSync(join(tmpdir(), 'ramify-bench-'));
  try {
    const data = table && join(folder, 'data.csv');
    if (data) writeFileSync(data, table);
    const planned = await planEvolution({ ...options, data, out: join(folder, 'run') }, hooks);
    return (await startRuns(planned, hooks)).runs[0]!;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}
