import { accessSync, constants, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf, Refusal } from '#base/errors.ts';
import {
  inspectRecordings,
  openRecordings,
  readForecastFile,
  readSeriesFile,
} from '#connectors/recordings/index.ts';
import { runBacktest, type BacktestPlan } from '#desk/backtest/backtest.ts';
import { loadStrategy } from '#desk/strategies/load-file.ts';
import { repeatableDraws } from '#strategies/scoring/bootstrap.ts';
import type { BacktestOptions } from './backtest.ts';
import { Progress } from './progress.ts';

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

/** The user's code runs in this process. Gives the only way left to write to standard output. */
function makeRoomForStrategy(): (text: string) => void {
  const print = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  Math.random = repeatableDraws();
  return print;
}

async function modelOf(options: BacktestOptions, warnings: string[]): Promise<BacktestPlan['model']> {
  const { strategy, forecasts, param, sweep } = options;
  if (forecasts !== undefined) {
    const read = await readForecastFile(forecasts);
    warnings.push(...read.warnings);
    return { name: path.basename(forecasts), rows: read.rows };
  }
  if (strategy === undefined)
    throw new Refusal('invalid_input', 'Say what to test, with --strategy FILE_OR_NAME or --forecasts FILE.');
  const lists = Object.entries(sweep ?? {}).map(
    ([name, values]) => [name, [...new Set(values.split(','))]] as const,
  );
  return { strategy: await loadStrategy(strategy), params: param, sweep: sweep && Object.fromEntries(lists) };
}

export async function backtest(paths: readonly string[], options: BacktestOptions): Promise<void> {
  const { map, report, execution } = options;
  if (report !== undefined) checkReportPath(report);
  const print = makeRoomForStrategy();
  const warnings: string[] = [];
  const model = await modelOf(options, warnings);
  const own = await Promise.all((options.series ?? []).map((file) => readSeriesFile(file)));
  const inspection = await inspectRecordings(paths, { map });
  warnings.push(...[inspection, ...own].flatMap((read) => read.warnings));

  const progress = new Progress(process.stderr);
  const done = await runBacktest({
    ...{ model, execution, warnings, pairs: inspection.pairs },
    series: [inspection.series, ...own.map(({ rows }) => rows)].flat(),
    feed: openRecordings(inspection.files, { map }),
  }).finally(() => progress.end());

  const { result } = done;
  for (const warning of result.warnings) console.error(`Warning: ${warning}`);
  if (options.json) print(`${JSON.stringify(result, undefined, 2)}\n`);
  else print(`${(await import('#desk/backtest/report/summary.ts')).summaryOf(result)}\n`);
  if (report === undefined) return;
  writeFileSync(report, (await import('#desk/backtest/report/page.ts')).pageOf(done));
  console.error(`The report is in ${report}.`);
}
