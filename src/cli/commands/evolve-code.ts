import type { Command } from 'commander';

export function codeFlags(command: Command): Command {
  return command;
}
