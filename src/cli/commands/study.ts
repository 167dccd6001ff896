import type { Command } from 'commander';
import { grantFlags, grantsIn, number, runFlags, runOptions } from '../flags.ts';
import { perform } from '../perform.ts';

export function addStudy(program: Command): void {
  const command = program
    .command('study')
    .summary('compare prompts, models or methods, with repeats and error bars')
    .description("Run every combination of a file's settings under one budget. A flag wins over the file.")
    .argument('<study>', 'STUDY.yaml, or prompt-sensitivity, intrinsic-variability, model-sensitivity or llm-gp')
    .option('--generations <n>', 'generations of each evolution', number)
    .option('--population <n>', 'population of each evolution', number)
    .option('--iterations <n>', 'iterations of each evolution of code', number)
    .option('--python <path>', 'the interpreter for a Python evaluator (default: python3)');
  grantFlags(sweepFlags(command, 'steps of each chain')).action((file, flags) => {
    const { grants, rest } = grantsIn(flags);
    return perform(command, (ramify, hooks) => ramify.study(runOptions({ ...rest, file }), { ...hooks, grants }));
  });
}

/** The flags of a command that compares chains. */
export function sweepFlags(command: Command, aboutSteps: string): Command {
  const listed = (text: string, earlier: readonly string[] = []): string[] => [...earlier, text];
  command
    .option('--instructions <path>', "a text file, one a line, or an earlier study's folder from which four are picked")
    .option('--instruction <text>', 'an instruction; repeat the flag for several', listed)
    .option('--paraphrases <n>', 'have the model reword the instruction in so many ways', number)
    .option('--language <name>', 'the language of the chains')
    .option('--start <program>', 'the start of the chains; repeat the flag for several', listed)
    .option('--steps <n>', aboutSteps, number)
    .option('--dry-run', 'print the runs, calls and estimated cost, and run nothing');
  const model = runFlags(command).options.find(({ long }) => long === '--model')!;
  model.argParser(listed).description += '; repeat the flag for several';
  return command;
}
