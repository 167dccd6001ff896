import type { Command } from 'commander';
import { grantFlags, grantsIn, number, runFlags, runOptions, word } from '../flags.ts';
import { perform } from '../perform.ts';
import { codeFlags } from './evolve-code.ts';
import { typedFlags } from './evolve-typed.ts';

export function addEvolve(program: Command): void {
  const command = program
    .command('evolve')
    .summary('search for a better formula, controller or program')
    .description('Evolve a formula for DATA.csv, a PROGRAM against its EVALUATOR, or what TASK.yaml describes.')
    .argument('[input]', 'DATA.csv, PROGRAM or TASK.yaml')
    .argument('[evaluator]', "the program's evaluator")
    .option('--example <name>', 'a task that ships with ramify, such as sum-of-squares, forage or circle-packing')
    .option('--instruction <text>', 'what a mutation asks of the model')
    .option('--method <name>', 'random, gp, llm-sample, llm-variation or llm-gp; for code, islands', word)
    .option('--operator <name>', 'how children are made: explore, llm (a plain prompt) or subtree', word)
    .option('--brood <n>', 'children that explore asks of one call (default: 3)', number);
  grantFlags(codeFlags(typedFlags(runFlags(command)))).action((input, evaluator, flags) => {
    if (!input && !flags.example) command.help({ error: true });
    const { grants, rest } = grantsIn(flags);
    const inputs = evaluator
      ? { program: input, evaluator }
      : /\.ya?ml$/i.test(input)
        ? { task: input }
        : input && { data: input };
    return perform(command, (ramify, hooks) => ramify.evolve(runOptions({ ...rest, ...inputs }), { ...hooks, grants }));
  });
}
