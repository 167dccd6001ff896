// The full fault suite: three kinds of run side by side, each through every kind of fault, again and again.
// Usage, after a build: npx tsx bench/queue/faults.ts [SEED] [CYCLES] [FOLDER ON A SMALL FILE SYSTEM]
import { runThroughFaults, SCENES } from '../../test/queue/faults.ts';

const [seed = '1', cycles = '7', smallDisk] = process.argv.slice(2);
const trials = Object.keys(SCENES).map((scene, index) => ({
  scene: scene as keyof typeof SCENES,
  seed: Number(seed) * 10 + index,
  cycles: Number(cycles),
  allowance: 120,
  // Filling it would hit the other runs too.
  smallDisk: index === Number(seed) % 3 ? smallDisk : undefined,
}));
const totals: Record<string, number> = {};
const ends = await Promise.allSettled(trials.map(runThroughFaults));
for (const [index, end] of ends.entries()) {
  if (end.status === 'rejected') {
    console.error(end.reason);
    process.exitCode = 1;
    continue;
  }
  const { faults, ...counts } = end.value;
  console.log(trials[index]!.scene, counts);
  for (const [name, count] of Object.entries(faults)) totals[name] = (totals[name] ?? 0) + count;
}
console.table(totals);
const survived = Object.values(totals).reduce((sum, count) => sum + count, 0);
console.log(`${survived} faults survived, in ${process.uptime().toFixed(0)} s.`);
