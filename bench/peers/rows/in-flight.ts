import { runOpenEvolve, runRamify } from '../evolvers.ts';
import type { Row } from '../row.ts';
import { overheadOf } from '../stand-in.ts';

const IN_FLIGHT = 64;

export default {
  peers: ['openevolve'],
  async run({ folder, sideBySide }) {
    const size = () => ({ folder: folder(), iterations: 20 * IN_FLIGHT, inFlight: IN_FLIGHT });
    const { ours, theirs } = await sideBySide({
      ours: () => overheadOf(runRamify, size(), 1),
      theirs: () => overheadOf(runOpenEvolve, size(), 1),
    });
    const job = `${IN_FLIGHT} candidates in flight, 1 s of latency`;
    const speed = { job, unit: 'a second', ours: ours.map(({ rate }) => rate), isMoreBetter: true };
    return [
      { ...speed, against: 'The ideal rate', theirs: [IN_FLIGHT], target: 0.95 },
      { ...speed, against: 'OpenEvolve', theirs: theirs.map(({ rate }) => rate) },
      {
        job: `${job}: memory`,
        unit: 'MB',
        ours: ours.map(({ megabytes }) => megabytes),
        against: 'OpenEvolve',
        theirs: theirs.map(({ megabytes }) => megabytes),
        target: 4,
      },
    ];
  },
} satisfies Row;
