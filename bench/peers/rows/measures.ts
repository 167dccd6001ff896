import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../../src/common/package.ts';
import { loadLanguage } from '../../../src/language/load.ts';
import type { TypedLanguage } from '../../../src/language/typed/tree.ts';
import type { Program } from '../../../src/lineage/candidate.ts';
import { subtreeChains } from '../../../src/run/chain/baseline.ts';
import { measure } from '../measure.ts';
import { stickyChain } from '../measures/sticky.ts';
import type { Bench, Line, Row } from '../row.ts';

const STEPS = 300;
/** The first seed whose chain has 150,000 to 250,000 cycles. */
const STICKY_SEED = 6;
const TOLERANCE = 1e-9;

interface Outcome {
  /** From the programs' texts to all measures. */
  readonly seconds: number;
  readonly cycleSeconds: number;
  /** The measures of each chain. */
  readonly values: readonly (readonly number[])[];
}

/** Throws unless both sides come to the same values. */
async function compare(
  chains: string[][],
  language: TypedLanguage,
  bench: Bench,
): Promise<Record<'ramify' | 'peer', Outcome[]>> {
  const file = join(bench.folder(), 'chains.json');
  const shapes = Object.fromEntries(
    [...language.primitives.byName].map(([name, { skeleton, args }]) => [name, `${skeleton}/${args.length}`]),
  );
  writeFileSync(file, JSON.stringify({ shapes, chains }));
  const side = (runner: string[], script: string) => async (): Promise<Outcome> => {
    const command = [...runner, packagePath('bench', 'peers', 'measures', script), file];
    return JSON.parse((await measure(command, { env: { OPENBLAS_NUM_THREADS: '1' } })).stdout);
  };
  const outcomes = await bench.sideBySide({
    ramify: side([process.execPath, '--import', 'tsx'], 'with-ramify.ts'),
    peer: side([bench.python], 'with_networkx.py'),
  });
  const [ours, theirs] = [outcomes.ramify[0]!.values.flat(), outcomes.peer[0]!.values.flat()];
  const at = theirs.findIndex((value, index) => !(Math.abs(value - ours[index]!) < TOLERANCE));
  if (at >= 0) throw new Error(`Value ${at} is ${ours[at]} in ramify and ${theirs[at]} in the peer.`);
  return outcomes;
}

export default {
  peers: ['networkx', 'numpy', 'rapidfuzz'],
  async run(bench) {
    const language = (await loadLanguage('gridworld')) as TypedLanguage;
    const starts = Object.values(language.starts).map((text) => (language.parse(text) as { value: Program }).value);
    const chains = starts.flatMap((start) => subtreeChains(language, start, STEPS, 50));
    const many = await compare(
      chains.map((chain) => chain.map(({ text }) => text)),
      language,
      bench,
    );
    const sticky = await compare([stickyChain(starts.at(-1)!.text, STEPS, STICKY_SEED)], language, bench);
    const line = (
      job: string,
      { ramify, peer }: typeof many,
      time: 'seconds' | 'cycleSeconds',
      target: number,
    ): Line => ({
      job,
      unit: 'ms',
      ours: ramify.map((outcome) => 1000 * outcome[time]),
      against: time === 'seconds' ? 'networkx, RapidFuzz' : 'networkx',
      theirs: peer.map((outcome) => 1000 * outcome[time]),
      target,
    });
    const [, , programs, , cycles] = sticky.peer[0]!.values[0]!;
    return [
      line(`All measures of ${chains.length} chains of ${STEPS} steps, from their texts`, many, 'seconds', 2),
      line(
        `The ${cycles!.toLocaleString('en-US')} cycles of a chain among ${programs} programs`,
        sticky,
        'cycleSeconds',
        20,
      ),
    ];
  },
} satisfies Row;
