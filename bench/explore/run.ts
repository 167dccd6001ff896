// Runs the cells of docs/explore.md, or goes on with them. Usage: npx tsx bench/explore/run.ts [CELL...]
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chain, evolve, readRuns, resume, study } from '../../src/index.ts';
import { CELLS, FOLDER, pendulumTable, TABLE_FILE } from './cells.ts';
import { uniform } from './uniform.ts';

const halt = new AbortController();
process.once('SIGINT', () => halt.abort());
const hooks = { models: { uniform }, signal: halt.signal };
mkdirSync(FOLDER, { recursive: true });
writeFileSync(TABLE_FILE, pendulumTable());

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(CELLS))
  for (const [index, { command, ...options }] of CELLS[name]!.entries()) {
    if (halt.signal.aborted) process.exit(130);
    const out = join(FOLDER, name, `${index}`);
    const { maxCalls } = options as { maxCalls?: number };
    if (!existsSync(out))
      await ('cells' in options || 'instructions' in options
        ? study({ command, ...options, out }, hooks)
        : { chain, evolve }[command]({ ...options, out }, hooks));
    else {
      const runs = readRuns(out);
      const isSpent = runs.flatMap(({ calls }) => calls).length >= (maxCalls ?? Infinity);
      if (!isSpent && runs.some(({ status }) => status !== 'complete')) await resume(out, { maxCalls }, hooks);
    }
    console.log('%s done, %d s of CPU so far', out, Math.round(process.cpuUsage().user / 1e6));
  }
