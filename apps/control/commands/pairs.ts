import type { Command } from 'commander';

export function addPairsCommand(program: Command): void {
  program.command('pairs', { hidden: true });
}
