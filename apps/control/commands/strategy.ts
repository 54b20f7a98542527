import type { Command } from 'commander';

export function addStrategyCommand(program: Command): void {
  program.command('strategy', { hidden: true });
}
