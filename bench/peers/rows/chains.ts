import { ramify } from '../measure.ts';
import type { Row } from '../row.ts';
import { modelAt, served, walk } from '../stand-in.ts';

const CHAINS = 256;
const STEPS = 30;

export default {
  async run({ folder, sideBySide }) {
    const args = ['chain', '--repeats', CHAINS, '--concurrency', CHAINS, '--steps', STEPS];
    const { ours } = await sideBySide({
      ours: () => served(walk, 1, (url) => ramify([...args, ...modelAt(url)], { cwd: folder() })),
    });
    if (ours.some(({ calls }) => calls !== CHAINS * STEPS)) throw new Error('Each call must be one step.');
    const job = `${CHAINS} chains at once, 1 s of latency`;
    const [rates, memory] = [ours.map(({ rate }) => rate), ours.map(({ megabytes }) => megabytes)];
    return [
      {
        job,
        unit: 'a second',
        ours: rates,
        against: 'The ideal rate',
        theirs: [CHAINS],
        isMoreBetter: true,
        target: 0.95,
      },
      { job: `${job}: memory`, unit: 'MB', ours: memory, against: 'The limit', theirs: [400], target: 1 },
    ];
  },
} satisfies Row;
