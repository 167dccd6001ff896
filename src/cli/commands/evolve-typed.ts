import type { Command } from 'commander';
import { assignment, number, word } from '../flags.ts';

function constants(text: string): 'real' | number[] {
  return word(text) === 'real' ? 'real' : text.split(',').map(number);
}

function operators(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  return text.split(',').reduce((forms, pair) => assignment(word(pair), forms), earlier);
}

export function typedFlags(command: Command): Command {
  return command
    .optionsGroup('A table:')
    .option('--target <column>', 'the column to predict')
    .option('--columns <a,b>', 'the columns that formulas may use (default: all that hold numbers)')
    .option('--ignore <a,b>', 'columns to leave out')
    .option('--decimal <mark>', '"." or ",", where the numbers do not show it')
    .option(
      '--functions <list>',
      'besides + - *: none, or any of /,^,sqrt,exp,log,sin,cos,tan,tanh,abs (default: /,sqrt,exp,log,sin,cos)',
    )
    .option('--constants <list>', 'the numbers in random formulas, such as 0,1 (default: real)', constants)
    .option('--fit-constants', "fit each formula's constants (the default)")
    .option('--no-fit-constants', 'score formulas with the constants that they have')
    .option('--simplify', 'simplify each formula (the default)')
    .option('--no-simplify', 'leave formulas as they are written')
    .option('--training-rows <n>', 'score on at most this many rows (default: 10000)', number)
    .optionsGroup('Evolving formulas and controllers:')
    .option('--population <n>', 'programs in a generation (default: 500, or 20 with a model)', number)
    .option('--generations <n>', 'the first included (default: 30, or 10 with a model)', number)
    .option(
      '--operators <name=form>',
      'make initialise, execute, fitness, select, crossover, mutate, replace or pick classical or llm',
      operators,
    )
    .option('--defaults <name>', "practical (the default), or paper for the paper's small settings", word)
    .option('--crossover-rate <p>', 'the chance that two parents are crossed', number)
    .option('--mutation-rate <p>', 'the chance that a child is mutated', number)
    .option('--tournament <n>', 'rivals for each place as a parent', number)
    .option('--elites <n>', 'the best so many may stay on', number)
    .option('--parsimony <share>', 'the share of its score that each token costs a program in selection', number)
    .option('--initial-depth <n>', 'limit on the depth of random programs', number)
    .option('--max-depth <n>', 'limit on the depth of subtree variation', number)
    .option('--maps <n>', 'training maps for foraging (default: 20)', number)
    .optionsGroup('Prompts for formulas and controllers:')

    .option('--shots <n>', 'examples from the population; 0 for zero-shot (default: 2)', number)
    .option('--informed', 'show the goal, training rows and scores (the default)')
    .option('--no-informed', 'show programs alone, as the paper does')
    .option('--chaining', 'ask for a plan first, and then for the program')
    .option('--summarise', 'have each parent described first')
    .option('--final-temperature <t>', 'move the temperature evenly to this by the last generation', number);
}
