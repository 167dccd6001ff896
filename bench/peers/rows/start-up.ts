import { measure, ramify, type Usage } from '../measure.ts';
import type { Line, Row } from '../row.ts';

const STARTS = 10;

async function meanOf(start: () => Promise<Usage>): Promise<Record<'seconds' | 'cpu', number>> {
  const mean = { seconds: 0, cpu: 0 };
  for (let count = 0; count < STARTS; count++) {
    const { seconds, cpu } = await start();
    mean.seconds += seconds / STARTS;
    mean.cpu += cpu / STARTS;
  }
  return mean;
}

export default {
  async run({ sideBySide }) {
    const { help, node } = await sideBySide({
      help: () => meanOf(() => ramify(['--help'])),
      node: () => meanOf(() => measure([process.execPath, '-e', '0'])),
    });
    const line = (job: string, key: 'seconds' | 'cpu'): Line => ({
      job,
      unit: 'ms',
      ours: help.map((usage) => usage[key] * 1000),
      against: '`node -e 0`',
      theirs: node.map((usage) => usage[key] * 1000),
      target: 0.5,
    });
    return [line('`ramify --help`, time', 'seconds'), line('`ramify --help`, CPU', 'cpu')];
  },
} satisfies Row;
