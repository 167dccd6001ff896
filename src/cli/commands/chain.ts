import type { Command } from 'commander';
import { number, runFlags, runOptions, word } from '../flags.ts';
import { perform } from '../perform.ts';

export function addChain(program: Command): void {
  const command = program
    .command('chain')
    .summary('see whether a model and prompt keep exploring, before you pay for a search')
    .description(
      'Mutate one program again and again with no selection, and set the result beside random subtree mutation.',
    )
    .option('--language <name>', 'gridworld (the default), arithmetic, FILE.yaml, or a source language such as python')
    .option('--start <program>', 'small, medium (the default), large, a program or a file')
    .option('--instruction <text>', 'what the model is asked to do at each step')
    .option('--steps <n>', 'accepted mutations (default: 300)', number)
    .option('--edit-format <name>', 'for source code: diff or rewrite (default: what suits the model)', word)
    .option('--behaviours', 'count gridworld programs that act differently (default: on for a model)')
    .option('--operator <name>', 'llm (the default), explore or subtree', word)
    .option('--without <rules>', 'rules of explore to switch off: sparing, narrowing, moving, refusing', (text) =>
      text.split(',').map(word),
    )
    .option(
      '--max-depth <n>',
      "limit on a program's depth (default: none for a model, the language's for subtree)",
      number,
    );
  runFlags(command).action((flags) => perform(command, (ramify, hooks) => ramify.chain(runOptions(flags), hooks)));
}
