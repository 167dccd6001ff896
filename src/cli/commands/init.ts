import type { Command } from 'commander';
import { word } from '../flags.ts';
import { perform } from '../perform.ts';

export function addInit(program: Command): void {
  /** A file's keys are the flags' names, so their help serves editors too. */
  function helpOf(...names: string[]): Record<string, string> {
    const flags = names.flatMap((name) => program.commands.find((command) => command.name() === name)!.options);
    return Object.fromEntries(flags.map((flag) => [flag.attributeName(), flag.description]));
  }

  const init = program
    .command('init')
    .description('write a working task to edit')
    .argument('[folder]', 'where to write it (default: here)')
    .option('--example <name>', 'start from this example (default: knapsack, a Python function)');
  init.action((folder, { example }) =>
    perform(init, async (ramify) => {
      const paths = ramify.init(folder, { example, descriptions: helpOf('evolve') });
      console.log(`Wrote ${paths.join(', ')}.\nTo run it: ramify evolve ${paths[0]}`);
      return undefined;
    }),
  );

  const schema = program
    .command('schema')
    .description('print the JSON Schema of a YAML file, for your editor')
    .argument('<kind>', 'task, study or language', word);
  schema.action((kind) =>
    perform(schema, async (ramify) => {
      const descriptions = kind === 'task' ? helpOf('evolve') : helpOf('study', 'evolve', 'chain');
      console.log(JSON.stringify(ramify.jsonSchema(kind, descriptions), undefined, 2));
      return undefined;
    }),
  );
}
