import type { Command } from 'commander';

export function typedFlags(command: Command): Command {
  return command;
}
