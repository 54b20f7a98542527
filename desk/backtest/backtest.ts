import { Refusal } from '#base/errors.ts';
import type { ForecastRow } from '#connectors/recordings/index.ts';
import type { MarketFeed } from '#markets/events.ts';
import type { ParameterValues, Strategy } from '#strategies/strategy.ts';
import type { Execution } from '#strategies/trading/settings.ts';
import { assumptionsOf } from './assumptions.ts';
import type { EquityPoint } from './equity-curve.ts';
import { Fold, type FoldParts } from './fold.ts';
import { PostedForecasts } from './posted-forecasts.ts';
import { figuresOf, isoOf, type BacktestResult } from './result.ts';
import { Trial } from './trial.ts';
import { candidatesOf, checkedParameters, WalkForward, windowStartsIn, type Sweep } from './walk-forward.ts';
import { Watch, type Surroundings } from './watch.ts';

export interface StrategyModel {
  readonly strategy: Strategy;
  readonly params?: ParameterValues | undefined;
  readonly sweep?: Sweep | undefined;
}

/** A model that ran elsewhere. Its rows are in order of time. */
export interface FileModel {
  readonly name: string;
  readonly rows: readonly ForecastRow[];
}

export interface BacktestPlan extends Partial<Surroundings>, Pick<FoldParts, 'pricingMsMax'> {
  /** A sweep reads it twice. */
  readonly feed: MarketFeed;
  readonly model: StrategyModel | FileModel;
  readonly execution?: Execution | undefined;
}

export interface Backtest {
  readonly result: BacktestResult;
  readonly curve: readonly EquityPoint[];
}

interface Cast extends Pick<FoldParts, 'strategy' | 'appointment'> {
  readonly trials: readonly [reported: Trial, ...candidates: Trial[]];
}

async function castOf(
  { model, feed }: BacktestPlan,
  watch: Watch,
  trialWith: (params?: ParameterValues) => Trial,
): Promise<Cast> {
  if ('rows' in model) {
    const trial = trialWith();
    return { trials: [trial], appointment: new PostedForecasts(model.rows, watch, trial) };
  }
  const { strategy, params = {}, sweep } = model;
  if (!sweep) return { strategy, trials: [trialWith(checkedParameters(strategy, params))] };
  const reported = trialWith();
  const candidates = candidatesOf(strategy, params, sweep).map((each) => trialWith(each));
  const appointment = new WalkForward(reported, candidates, await windowStartsIn(feed));
  return { strategy, trials: [reported, ...candidates], appointment };
}

function unusedRowsWarning({ name, rows }: FileModel, { forecasts }: Trial): string[] {
  if (forecasts === rows.length) return [];
  if (forecasts === 0) {
    const first = rows[0] && ` The first is for ${rows[0].marketId} at ${isoOf(rows[0].atMs)}.`;
    throw new Refusal(
      'invalid_input',
      `No forecast in ${name} is for a market that the recording prices then or later.${first}`,
    );
  }
  return [
    `${rows.length - forecasts} of ${rows.length} forecasts are left out: each met no price for its market, or a later one replaced it first.`,
  ];
}

const unseenSeriesWarning = (name: string): string =>
  `The strategy never saw the series ${JSON.stringify(name)}. Check that its markets and times are those of the recording.`;

const paramsWhere = (
  params: ParameterValues | undefined,
  keeps: (name: string) => boolean,
): ParameterValues => Object.fromEntries(Object.entries(params ?? {}).filter(([name]) => keeps(name)));

/** The same plan always gives the same result. */
export async function runBacktest(plan: BacktestPlan): Promise<Backtest> {
  const { feed, model, execution = 'take', pairs = [], series = [], pricingMsMax } = plan;
  const isFromFile = 'rows' in model;
  const { name } = isFromFile ? model : model.strategy;
  const watch = new Watch({ pairs, series });
  const cast = await castOf(plan, watch, (params) => new Trial(watch, { name, execution, params }));
  const fold = new Fold({ ...cast, watch, pricingMsMax });
  await fold.run(feed);

  const [reported] = cast.trials;
  const windows = cast.appointment instanceof WalkForward ? cast.appointment.windows : undefined;
  const fromMs = windows?.[0]?.fromMs ?? fold.startMs!;
  const { hasBarePrices, resultSources } = watch;
  const swept = isFromFile ? [] : Object.keys(model.sweep ?? {});
  const isSwept = windows !== undefined;
  const result: BacktestResult = {
    version: 1,
    strategy: { name, params: paramsWhere(reported.params, (each) => !swept.includes(each)) },
    ...{ from: isoOf(fromMs), to: isoOf(fold.nowMs), markets: watch.listedCount },
    ...figuresOf(reported, watch),
    windows:
      windows?.map(({ fromMs: atMs, params, chosenBy }) => ({
        from: isoOf(atMs),
        params: paramsWhere(params, (each) => swept.includes(each)),
        chosenBy,
      })) ?? null,
    assumptions: assumptionsOf({
      ...{ execution, hasBarePrices, resultSources, isFromFile, isSwept },
      hasPairs: pairs.length > 0,
    }),
    warnings: isFromFile
      ? unusedRowsWarning(model, reported)
      : watch.shelf.unseenNames.map(unseenSeriesWarning),
  };
  return { result, curve: reported.account.curve.since(fromMs) };
}
