// Runs ramify beside its peers, on Linux, and prints the ratios. Usage: npm run bench -- [ROW...] [--repeats N]
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { describeMachine, install, PYTHON } from './environment.ts';
import type { Bench, Line, Row } from './row.ts';
import { tableOf } from './table.ts';

const rows = new Map<string, Row>();
for (const file of readdirSync(new URL('rows', import.meta.url)).filter((name) => name.endsWith('.ts')))
  rows.set(basename(file, '.ts'), (await import(`./rows/${file}`)).default);

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: Object.assign({ repeats: { type: 'string', default: '3' } }, ...[...rows.values()].map((row) => row.flags)),
}) as { values: Bench['flags']; positionals: string[] };
const repeats = Number(flags.repeats);
if (!Number.isInteger(repeats) || repeats < 1 || positionals.some((name) => !rows.has(name))) {
  console.error(`Usage: npm run bench -- [ROW...] [--repeats N]\nThe rows are: ${[...rows.keys()].join(', ')}.`);
  process.exit(2);
}

const sideBySide: Bench['sideBySide'] = async (contestants, mostRounds = repeats) => {
  const names = Object.keys(contestants) as (keyof typeof contestants)[];
  const results = Object.fromEntries(names.map((name) => [name, [] as unknown[]]));
  for (let round = 1; round <= Math.min(repeats, mostRounds); round++)
    for (const name of names) {
      console.error(`  ${name}, round ${round}`);
      results[name]!.push(await contestants[name]());
    }
  return results as never;
};

const chosen = [...rows].filter(([name, row]) => (positionals.length ? positionals.includes(name) : !row.isOptional));
const peers = [...new Set(chosen.flatMap(([, row]) => row.peers ?? []))];
install(peers);

const lines: Line[] = [];
for (const [name, row] of chosen) {
  console.error(name);
  const scratch = mkdtempSync(join(tmpdir(), 'ramify-bench-'));
  try {
    lines.push(...(await row.run({ python: PYTHON, flags, sideBySide, folder: () => mkdtempSync(`${scratch}/`) })));
  } catch (error) {
    // The other rows' minutes are not lost.
    console.error(error);
    process.exitCode = 1;
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
if (lines.length > 0)
  console.log(`${tableOf(lines)}\n\nMedians, with the range of the rounds. A ratio above 1 is in ramify's favour.`);
console.log(describeMachine(peers));
