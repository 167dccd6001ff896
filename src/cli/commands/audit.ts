import type { Command } from 'commander';
import { outputFlags } from '../flags.ts';
import { perform } from '../perform.ts';

export function addAudit(program: Command): void {
  const command = program
    .command('audit')
    .description('measure how much of a run made elsewhere was repeats')
    .argument('<path...>', 'an OpenEvolve, ShinkaEvolve or LLaMEA run, or a text file of programs, one a line')
    .option(
      '--language <name>',
      "python, text, arithmetic, FILE.yaml, … (default: the run's own, or gridworld for a list)",
    );
  outputFlags(command).action((paths, { language, out }) =>
    perform(command, (ramify) => ramify.audit(paths, { language, out })),
  );
}
