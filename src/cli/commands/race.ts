import type { Command } from 'commander';
import { runOptions } from '../flags.ts';
import { perform } from '../perform.ts';
import { sweepFlags } from './study.ts';

export function addRace(program: Command): void {
  const command = program
    .command('race')
    .summary('find the instruction or model that keeps exploring, for few calls')
    .description(
      'Run a chain for each entrant, drop the weaker half round by round, and write the winner as settings for evolve.',
    )
    .argument('[entrants]', 'a text file of instructions, one a line, or a study file of chains');
  sweepFlags(command, 'steps of the chains that reach the final; all rounds scale with it (default: 140)').action(
    (input, flags) => {
      const entrants = /\.ya?ml$/i.test(input) ? { file: input } : input && { instructions: input };
      return perform(command, (ramify, hooks) => ramify.race(runOptions({ ...flags, ...entrants }), hooks));
    },
  );
}
