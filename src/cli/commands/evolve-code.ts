import type { Command } from 'commander';
import { number, word } from '../flags.ts';

/** `a=0.8,b=0.2`; a weight may be left out. */
function weightedModels(text: string): { model: string; weight: number }[] {
  return text.split(',').map((entry) => {
    const [model = '', weight = '1'] = entry.split('=');
    return { model: model.trim(), weight: number(weight) };
  });
}

export function codeFlags(command: Command): Command {
  return command
    .optionsGroup('Evolving code:')
    .option('-i, --iterations <n>', 'children to ask for (default: 100)', number)
    .option('-t, --target-score <score>', 'stop once the best reaches this', number)
    .option('--patience <n>', 'stop after this many iterations with no gain', number)
    .option('--description <text>', 'the task in your words, for the model')
    .option('--models <spec=weight,...>', 'several models, each asked in proportion to its weight', weightedModels)
    .option('--edit-format <name>', 'diff or rewrite (default: what suits the model and the code)', word)
    .option('--islands <n>', 'separate populations (default: one for every 50 iterations, up to 4)', number)
    .option('--timeout <seconds>', 'limit on an evaluation (default: 300)', number)
    .option('--memory <mb>', 'limit on an evaluation (default: 4096)', number)
    .option('--eval-concurrency <n>', 'evaluations at once (default: 1, so that timed ones do not collide)', number)
    .option('--python <path>', 'the interpreter for a Python evaluator (default: python3)')
    .option('--allow-failing-start', 'search even if the starting program gets no score')
    .optionsGroup('Coming from OpenEvolve or ShinkaEvolve:')
    .option('-c, --config <file>', "either tool's YAML; flags win over it")
    .option('--checkpoint <dir>', 'also start from the best programs of an OpenEvolve checkpoint')
    .option('-o, --output <dir>', 'the same as --out')
    .option('--api-base <url>', 'the same as --base-url')
    .option('--primary-model <name>', "replaces the config's primary model")
    .option('--secondary-model <name>', "replaces the config's secondary model")
    .option('-l, --log-level <level>', 'accepted, with no effect');
}
