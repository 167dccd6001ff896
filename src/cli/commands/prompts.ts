import type { Command } from 'commander';
import { perform } from '../perform.ts';

export function addPrompts(program: Command): void {
  const command = program
    .command('prompts')
    .description('list the prompt templates, or print one to edit and pass back with --prompt NAME=FILE')
    .argument('[name]', 'the template to print');
  command.action((name) =>
    perform(command, async (ramify) => {
      console.log(name === undefined ? ramify.templateNames().join('\n') : ramify.builtInTemplate(name).trimEnd());
      return undefined;
    }),
  );
}
