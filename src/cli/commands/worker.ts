import type { Command } from 'commander';
import { grantFlags, grantsIn, number, QUEUE_URL } from '../flags.ts';
import { perform } from '../perform.ts';

export function addWorker(program: Command): void {
  const command = program
    .command('worker')
    .summary('lend this machine to the runs on a queue')
    .description('Score candidates and answer model calls for any run that has the same --queue, until Ctrl-C.')
    .requiredOption('--queue <url>', QUEUE_URL)
    .option('--concurrency <n>', 'evaluations at once, and calls at once to each model (default: 1)', number)
    .option('--max-idle <seconds>', 'leave after this long without work', number)
    .optionsGroup('Evaluations:')
    .option('--timeout <seconds>', 'the most that a run can give one (default: 300)', number)
    .option('--memory <mb>', 'the most that a run can give one (default: 4096)', number)
    .option('--python <path>', 'the interpreter for a Python evaluator (default: python3)')
    .optionsGroup('Models that runs can call here:')
    .option(
      '--model <spec>',
      'local (the default), local:HUB-NAME-OR-FILE or compatible:NAME; repeat the flag for several',
      (text: string, earlier?: string[] | false) => [...(earlier || []), text],
    )
    .option('--base-url <url>', 'the server of a compatible: model, which must need no key')
    .option('--no-model', 'serve none');
  grantFlags(command).action((flags) => {
    const { grants, rest } = grantsIn(flags);
    const { model, ...options } = rest;
    return perform(command, async (ramify, hooks) => {
      const models = model === false ? [] : model;
      const { jobs } = await ramify.worker({ ...options, models, queue: flags.queue }, { ...hooks, grants });
      console.error(`Jobs done: ${jobs}.`);
      return undefined;
    });
  });
}
