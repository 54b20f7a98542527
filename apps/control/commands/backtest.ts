import type { Command } from 'commander';

export function addBacktestCommand(program: Command): void {
  program.command('backtest', { hidden: true });
}
