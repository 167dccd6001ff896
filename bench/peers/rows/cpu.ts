import { ISLAND_SIZE, runOpenEvolve, runRamify, runShinka, type Search } from '../evolvers.ts';
import type { Usage } from '../measure.ts';
import type { Row } from '../row.ts';
import { ISLANDS, overheadOf } from '../stand-in.ts';

const IN_FLIGHT = 4;

/** The figure stands only if every candidate was run and got a score. */
async function scoringAll(search: Search, evaluator = 'evaluator.py'): Promise<Usage> {
  const usage = await runRamify(search, { evaluator });
  const { evaluations, failures } = JSON.parse(usage.stdout).runs[0];
  if (evaluations <= search.iterations || Object.keys(failures).length > 0)
    throw new Error(`${evaluations} evaluations, with the failures ${JSON.stringify(failures)}.`);
  return usage;
}

export default {
  peers: ['openevolve', 'shinka-evolve'],
  async run({ folder, sideBySide }) {
    const perCandidate = (tool: (search: Search) => Promise<Usage>, iterations: number) => async (): Promise<number> =>
      (1000 * (await overheadOf(tool, { folder: folder(), iterations, inFlight: IN_FLIGHT })).cpu) / iterations;
    const asShipped = (search: Search): Promise<Usage> => runOpenEvolve(search, { population_size: 1000 });

    const { ours, tuned } = await sideBySide({
      ours: perCandidate(scoringAll, 2000),
      tuned: perCandidate(runOpenEvolve, 2000),
    });
    // These take a minute or so each. ShinkaEvolve would take ten at 2,000.
    const { shipped, shinka, short, long, numpy } = await sideBySide(
      {
        shipped: perCandidate(asShipped, 2000),
        shinka: perCandidate(runShinka, 200),
        short: perCandidate(scoringAll, 200),
        long: perCandidate(scoringAll, 20_000),
        numpy: perCandidate((search) => scoringAll(search, 'with_numpy.py'), 2000),
      },
      1,
    );
    const at = (count: string) => ({ job: `CPU for each of ${count} Python candidates`, unit: 'ms' });
    return [
      { ...at('2,000'), ours, against: `OpenEvolve, population ${ISLANDS * ISLAND_SIZE}`, theirs: tuned, target: 5 },
      { ...at('2,000'), ours, against: 'OpenEvolve, its default population', theirs: shipped, target: 5 },
      { ...at('200'), ours: short, against: 'ShinkaEvolve', theirs: shinka, target: 5 },
      { ...at('20,000'), ours: long, against: 'ramify at 2,000', theirs: ours, target: 1 / 1.2 },
      { ...at('2,000'), job: 'The same 2,000 with NumPy', ours: numpy, against: 'ramify without', theirs: ours },
    ];
  },
} satisfies Row;
