// `npm start` shows a chain on the embedded model, then an evolution. `npm start -- ARGS` runs ramify with those arguments instead.
import { spawnSync } from 'node:child_process';

const TOUR = [
  ['chain', '--steps', '30'],
  ['evolve', '--example', 'planets'],
];
const given = process.argv.slice(2);

for (const args of given.length > 0 ? [given] : TOUR) {
  if (given.length === 0) console.error(`\n$ ramify ${args.join(' ')}`);
  const { status } = spawnSync(process.execPath, ['dist/ramify.cjs', ...args], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
