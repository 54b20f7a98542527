import { accessSync, constants, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';
import { loadRecordings, readForecastFile, readSeriesFile } from '#connectors/recordings/index.ts';
import type { LoadedRecordings, SeriesRow } from '#connectors/recordings/index.ts';
import { runBacktest, type Backtest, type BacktestPlan } from '#desk/backtest/backtest.ts';
import { loadStrategy } from '#desk/strategies/load-file.ts';
import type { MarketFeed } from '#markets/events.ts';
import { repeatableDraws } from '#strategies/scoring/bootstrap.ts';
import type { BacktestOptions } from './backtest.ts';
import { Progress } from './progress.ts';

const QUIET_LOG_MS = 10_000;

/** Before the run, which may be long. */
function checkReportPath(file: string): void {
  // It would be too easy to write over a recording or the strategy.
  if (!/\.html?$/i.test(file))
    throw new Refusal('invalid_input', `--report takes a name that ends in .html, not ${file}.`);
  try {
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
    accessSync(path.dirname(file), constants.W_OK);
  } catch (error) {
    const why = codeOf(error) === 'ENOENT' ? 'its folder does not exist' : messageOf(error);
    throw new Refusal('invalid_input', `The report cannot be written to ${file}: ${why}.`, { cause: error });
  }
}

function complainOfExit(): void {
  console.error('error: The strategy ended the process before the backtest was done.');
  process.exitCode = 1;
}

/** The user's code runs in this process. Gives the only way left to write to standard output. */
function makeRoomForStrategy(): (text: string) => Promise<unknown> {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  Math.random = repeatableDraws();
  process.on('uncaughtException', (error) => {
    console.error(`error: The backtest stopped on an error from outside price(): ${messageOf(error)}`);
    process.off('exit', complainOfExit).exit(1);
  });
  process.on('exit', complainOfExit);
  return (text) => new Promise((resolve) => write(`${text}\n`, resolve));
}

/** The reader's advice names --map, which here is for the recordings. */
async function ownRows<Row>(
  reading: Promise<{ rows: Row[]; warnings: string[] }>,
  warnings: string[],
): Promise<Row[]> {
  const renamed = (advice: string): string => advice.replaceAll('--map', '--data-map');
  const read = await reading.catch((error: unknown) => {
    throw error instanceof Refusal ? new Refusal(error.code, renamed(error.message)) : error;
  });
  warnings.push(...read.warnings.map(renamed));
  return read.rows;
}

async function modelOf(options: BacktestOptions, warnings: string[]): Promise<BacktestPlan['model']> {
  const { strategy, forecasts, param, sweep, dataMap } = options;
  if (forecasts !== undefined) {
    const rows = await ownRows(readForecastFile(forecasts, { map: dataMap }), warnings);
    return { name: path.basename(forecasts), rows };
  }
  if (strategy === undefined)
    throw new Refusal('invalid_input', 'Say what to test, with --strategy FILE_OR_NAME or --forecasts FILE.');
  const lists = Object.entries(sweep ?? {}).map(
    ([name, values]) => [name, [...new Set(values.split(','))]] as const,
  );
  return { strategy: await loadStrategy(strategy), params: param, sweep: sweep && Object.fromEntries(lists) };
}

/** Each reading of the feed is its share of the bar. A log is spared the lines of a short run. */
function withProgress(recordings: LoadedRecordings, readings: number, progress: Progress): MarketFeed {
  let begun = 0;
  const onProgress = (share: number): void => {
    if (process.stderr.isTTY || performance.now() > QUIET_LOG_MS)
      progress.showShare((begun - 1 + share) / readings, 'Backtested');
  };
  return {
    [Symbol.asyncIterator]() {
      begun++;
      return recordings.open({ onProgress })[Symbol.asyncIterator]();
    },
  };
}

async function run(paths: readonly string[], options: BacktestOptions): Promise<Backtest> {
  const { map, dataMap, execution, sweep } = options;
  const warnings: string[] = [];
  const model = await modelOf(options, warnings);
  const own: SeriesRow[][] = [];
  for (const file of options.series ?? [])
    own.push(await ownRows(readSeriesFile(file, { map: dataMap }), warnings));
  using recordings = await loadRecordings(paths, { map });

  // On a long run V8 would widen its young generation by 100 MB, for no gain in speed. This comes after the
  // imports, because the compile cache is kept by flags.
  setFlagsFromString('--semi-space-growth-factor=1 --no-allocation-site-pretenuring');
  const progress = new Progress(process.stderr);
  const { result, curve } = await runBacktest({
    ...{ model, execution, pairs: recordings.pairs },
    series: [recordings.series, ...own].flat(),
    feed: withProgress(recordings, sweep ? 2 : 1, progress),
  }).finally(() => progress.end());
  // Reading a recording adds to its warnings.
  warnings.push(...recordings.warnings, ...result.warnings);
  return { result: { ...result, warnings }, curve };
}

export async function backtest(paths: readonly string[], options: BacktestOptions): Promise<void> {
  const { report, json } = options;
  if (report !== undefined) checkReportPath(report);
  const print = makeRoomForStrategy();
  const done = await run(paths, options).finally(() => process.off('exit', complainOfExit));
  const { result } = done;
  for (const warning of result.warnings) console.error(`Warning: ${warning}`);
  if (report !== undefined)
    writeFileSync(report, (await import('#desk/backtest/report/page.ts')).pageOf(done));
  await print(
    json
      ? JSON.stringify(result, undefined, 2)
      : (await import('#desk/backtest/report/summary.ts')).summaryOf(result),
  );
  if (report !== undefined) console.error(`The report is in ${report}.`);
  else if (!json) console.error('Add --report FILE.html for the charts and the fills.');
}
