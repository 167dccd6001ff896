import { join } from 'node:path';
import { ramify, type Usage } from '../measure.ts';
import type { Bench, Line, Row } from '../row.ts';

const KINDS = {
  chain: (count: number) => ['chain', '--operator', 'subtree', '--steps', count],
  // With neither more nor fewer than one child for each place in a generation.
  search: (count: number) => [
    ...[
      'evolve',
      '--example',
      'planets',
      '--no-fit-constants',
      '--no-simplify',
      '--crossover-rate',
      0,
      '--mutation-rate',
      1,
    ],
    ...['--population', count / 10, '--generations', 10],
  ],
};

/** Stores a run, and returns what reports on it. */
async function reporter(kind: keyof typeof KINDS, count: number, { folder }: Bench): Promise<() => Promise<Usage>> {
  const out = join(folder(), 'run');
  await ramify([...KINDS[kind](count), '--out', out]);
  return async () => {
    const usage = await ramify(['report', out, '--json']);
    if (count >= 100_000 && !JSON.parse(usage.stdout).runs[0].sampled?.meanPairDistance)
      throw new Error('The mean over all pairs is not marked as sampled.');
    return usage;
  };
}

export default {
  async run(bench) {
    const lines: Line[] = [];
    for (const kind of ['chain', 'search'] as const) {
      const { least, small, large } = await bench.sideBySide({
        least: await reporter(kind, 30, bench),
        small: await reporter(kind, 10_000, bench),
        large: await reporter(kind, 100_000, bench),
      });
      const growth = (what: string, unit: string, of: (usage: Usage, round: number) => number): Line => ({
        job: `\`report\` of a ${kind} of 100,000 candidates, ${what}`,
        unit,
        ours: large.map(of),
        against: '10 times that of 10,000',
        theirs: small.map((usage, round) => 10 * of(usage, round)),
        target: 1,
      });
      const time = growth('time beyond that of 30', 's', ({ seconds }, round) => seconds - least[round]!.seconds);
      // At 10,000 the peak is within noise of that at 30, so their difference says nothing.
      const memory = growth('memory', 'MB', ({ megabytes }) => megabytes);
      const fixed = {
        job: `\`report\` of a ${kind} of 30 candidates`,
        unit: 's',
        ours: least.map(({ seconds }) => seconds),
      };
      lines.push(fixed, time, memory);
    }
    return lines;
  },
} satisfies Row;
