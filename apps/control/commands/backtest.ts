import { Option, type Command } from 'commander';
import { executions, type Execution } from '#strategies/trading/settings.ts';
import { mapOption } from './map-option.ts';
import { jsonOption } from './options.ts';
import { namedValue, paramOption } from './param-option.ts';

/** Time enough for a failure to be printed. */
const LINGER_MS = 500;

export interface BacktestOptions {
  readonly strategy?: string;
  readonly forecasts?: string;
  readonly param?: Record<string, string>;
  readonly sweep?: Record<string, string>;
  readonly series?: string[];
  readonly execution: Execution;
  readonly map?: Record<string, string>;
  readonly dataMap?: Record<string, string>;
  readonly report?: string;
  readonly json?: boolean;
}

export function addBacktestCommand(program: Command): void {
  program
    .command('backtest')
    .description('test a strategy on recordings, with no server')
    .argument('<paths...>', 'recordings, or folders of them')
    .option('--strategy <file-or-name>', 'a strategy file, or the name of a built-in one')
    .addOption(
      new Option(
        '--forecasts <file>',
        'a CSV of time, market and probability, in place of a strategy',
      ).conflicts(['strategy', 'param', 'sweep', 'series']),
    )
    .addOption(paramOption())
    .option('--sweep <name=a,b,...>', 'choose among these values, walk-forward (repeatable)', namedValue)
    .option(
      '--series <file>',
      'a CSV of your own timestamped values (repeatable)',
      (file, earlier: string[] | undefined) => [...(earlier ?? []), file],
    )
    .addOption(
      new Option('--execution <how>', 'take what is offered, or rest at the best bid')
        .choices(executions)
        .default('take'),
    )
    .addOption(mapOption())
    .option(
      '--data-map <field=column,...>',
      'the same for the files of --series and --forecasts',
      mapOption().parseArg!,
    )
    .option('--report <file>', 'write a self-contained HTML report')
    .addOption(jsonOption())
    .action(async (paths: string[], options: BacktestOptions) => {
      const { backtest } = await import('./backtest-run.ts');
      // A timer that the strategy left running must not keep the command alive.
      await backtest(paths, options).catch((error: unknown) => {
        setTimeout(() => process.exit(), LINGER_MS).unref();
        throw error;
      });
      process.exit();
    });
}
