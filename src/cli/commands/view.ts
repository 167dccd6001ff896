import { once } from 'node:events';
import type { Command } from 'commander';
import { number } from '../flags.ts';
import { perform } from '../perform.ts';

export function addView(program: Command): void {
  const command = program
    .command('view')
    .description('follow a running or finished run in the browser')
    .argument('<dir>', "the run's folder")
    .option('--port <n>', 'the port on 127.0.0.1 (default: any free one)', number);
  command.action((folder, options) =>
    perform(command, async (ramify, { signal }) => {
      const { url, close } = await ramify.view(folder, options);
      console.log(url);
      console.error('Open this address in a browser. Ctrl-C ends the view, and leaves the run alone.');
      if (!signal!.aborted) await once(signal!, 'abort');
      await close();
      return undefined;
    }),
  );
}
