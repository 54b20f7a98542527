import { InvalidArgumentError, Option, type Command } from 'commander';
import { Refusal } from '#base/errors.ts';
import { ONE, tryParseDecimal, type Price } from '#base/money/index.ts';
import { isPlausibleTime } from '#connectors/frames/times.ts';
import { sourcesOf, wholeNumberUpTo, withMarketOptions, type MarketOptions } from './market-options.ts';
import { jsonOption, printJson } from './options.ts';
import { Progress } from './progress.ts';
import { stopSignal } from './stop-signal.ts';

const MINUTES_BY_PERIOD = { '1m': 1, '1h': 60, '1d': 1_440 } as const;
const DAYS_MAX = 3_650;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

interface Options extends MarketOptions {
  readonly out: string;
  readonly from?: number;
  readonly to?: number;
  readonly days?: number;
  readonly period: keyof typeof MINUTES_BY_PERIOD;
  readonly assumeSpread?: Price;
  readonly json?: boolean;
}

function parseTimeMs(given: string): number {
  const [, day = '', time = '00:00', zone = 'Z'] = ISO_TIME.exec(given.trim()) ?? [];
  const atMs = Date.parse(`${day}T${time}${zone}`);
  // `Date` reads 30 February as a day in March.
  if (isPlausibleTime(atMs) && new Date(day).toISOString().startsWith(day)) return atMs;
  throw new InvalidArgumentError(
    'It must be a date such as 2026-03-14, or a time such as 2026-03-14T15:30Z.',
  );
}

function parseSpread(given: string): Price {
  const spread = tryParseDecimal(given);
  if (spread !== undefined && spread > 0 && spread < ONE) return spread;
  throw new InvalidArgumentError('It must be in dollars, above 0 and below 1, such as 0.02.');
}

export function addHistoryCommand(program: Command): void {
  withMarketOptions(program.command('history'))
    .description('download past quotes, prices and results as recordings; run it again to resume')
    .option('--from <time>', 'a date or time, in UTC unless it has a zone', parseTimeMs)
    .option('--to <time>', 'where it ends (default: now)', parseTimeMs)
    .addOption(
      new Option('--days <n>', 'start this many days before the end')
        .argParser(wholeNumberUpTo(DAYS_MAX))
        .conflicts('from'),
    )
    .addOption(
      new Option('--period <period>', 'the time between samples')
        .choices(Object.keys(MINUTES_BY_PERIOD))
        .default('1h'),
    )
    .option(
      '--assume-spread <dollars>',
      'where a venue keeps only prices, make up quotes this far apart around them',
      parseSpread,
    )
    .option('--out <folder>', 'a new folder, or that of a download to resume', 'history')
    .addOption(jsonOption())
    .action(download);
}

async function download(markets: string[], options: Options): Promise<void> {
  const { out, from: fromMs, to: toMs, days, assumeSpread: assumedSpread } = options;
  const sources = await sourcesOf(markets, options);
  if (fromMs === undefined && days === undefined)
    throw new Refusal('invalid_input', 'Say how far back to go, with --from DATE or --days N.');
  const { createLog } = await import('#base/log.ts');
  const { downloadHistory } = await import('#connectors/history/download.ts');

  const progress = new Progress(process.stderr);
  const { span, ...downloaded } = await downloadHistory(
    { sources, out, fromMs, toMs, days, periodMinutes: MINUTES_BY_PERIOD[options.period], assumedSpread },
    {
      signal: stopSignal(),
      log: createLog('warn'),
      note: (sentence) => progress.note(sentence),
      onProgress: (done, total) => progress.show(done, total),
    },
  ).finally(() => progress.end());

  const { folder, files, results, pieces, warnings } = downloaded;
  const [from, to] = [span.fromMs, span.toMs].map((ms) => new Date(ms).toISOString());
  for (const warning of warnings) console.error(`Warning: ${warning}`);
  if (options.json) return printJson({ from, to, ...downloaded });
  console.log(pieces.fetched > 0 ? `Saved ${folder}` : `${folder} was already complete`);
  console.log(`From ${from} to ${to}. Markets: ${files.length}. Results: ${results}.`);
}
