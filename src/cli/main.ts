#!/usr/bin/env node
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addAudit } from './commands/audit.ts';
import { addChain } from './commands/chain.ts';
import { addEvolve } from './commands/evolve.ts';
import { addInit } from './commands/init.ts';
import { addPrompts } from './commands/prompts.ts';
import { addRace } from './commands/race.ts';
import { addStoredRunCommands } from './commands/stored.ts';
import { addStudy } from './commands/study.ts';
import { addView } from './commands/view.ts';
import { addWorker } from './commands/worker.ts';
import { EXIT, withoutPassword } from './perform.ts';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') process.exit();
  console.error(`ramify: Cannot write the output: ${error.message}.`);
  process.exit(EXIT.failed);
});
// Progress that nobody reads any more is no reason to drop calls that are being paid for.
process.stderr.on('error', () => {});

const program = new Command('ramify')
  .description(manifest.description)
  .version(manifest.version)
  .configureOutput({ outputError: (text, write) => write(withoutPassword(text)) })
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.badInput));

for (const add of [
  addChain,
  addEvolve,
  addStudy,
  addRace,
  addAudit,
  addStoredRunCommands,
  addView,
  addWorker,
  addInit,
  addPrompts,
])
  add(program);

// A command that is left waiting for nothing must not pass for a success.
function unfinished(): never {
  console.error('ramify: The command ended before its work did, which is a fault in ramify.');
  process.exit(EXIT.failed);
}
process.once('beforeExit', unfinished);
program.parseAsync().then(() => process.off('beforeExit', unfinished));
