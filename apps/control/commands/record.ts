import { InvalidArgumentError, Option, type Command } from 'commander';
import { parseDurationMs, sourcesOf, withMarketOptions, type MarketOptions } from './market-options.ts';
import { jsonOption, printJson } from './options.ts';
import { stopSignal } from './stop-signal.ts';

const REFRESH_MS = { least: 1_000, usual: 300_000, most: 86_400_000 };

interface Options extends MarketOptions {
  readonly out: string;
  readonly for?: number;
  readonly refresh: number;
  readonly json?: boolean;
}

function parseRefreshMs(given: string): number {
  const ms = parseDurationMs(given);
  if (ms >= REFRESH_MS.least && ms <= REFRESH_MS.most) return ms;
  throw new InvalidArgumentError('It must be from 1s to 1d.');
}

export function addRecordCommand(program: Command): void {
  withMarketOptions(program.command('record'))
    .description('save live books, trades, terms and results as a recording')
    .option(
      '--for <duration>',
      'stop after this long, such as 90s or 6h, instead of at Ctrl-C',
      parseDurationMs,
    )
    .addOption(
      new Option('--refresh <duration>', 'how often the markets are chosen again')
        .default(REFRESH_MS.usual, '5m')
        .argParser(parseRefreshMs),
    )
    .option('--out <path>', 'a folder, or a new file that ends in .gz', 'recordings')
    .addOption(jsonOption())
    .action(async (markets: string[], options: Options) => {
      const sources = await sourcesOf(markets, options);
      const { createLog } = await import('#base/log.ts');
      const { record } = await import('#connectors/history/record.ts');
      const recorded = await record(
        { sources, out: options.out, forMs: options.for, refreshEveryMs: options.refresh },
        { signal: stopSignal(), log: createLog('warn'), note: console.error },
      );
      if (options.json) return printJson(recorded);
      const { file, events, results, gaps } = recorded;
      console.log(`Saved ${file}`);
      console.log(`Markets: ${recorded.markets}. Events: ${events}. Results: ${results}. Gaps: ${gaps}.`);
    });
}
