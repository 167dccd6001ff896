import type { Command } from 'commander';
import { outputFlags } from '../flags.ts';
import { perform } from '../perform.ts';

export function addAudit(program: Command): void {
  const command = program
    .command('audit')
    .description('measure how much of a run made elsewhere was repeats')
    .argument('<path...>', 'a text file of programs, one a line')
    .option('--language <name>', 'gridworld (the default), arithmetic or FILE.yaml');
  outputFlags(command).action((paths, { language, out }) =>
    perform(command, (ramify) => ramify.audit(paths, { language, out })),
  );
}
