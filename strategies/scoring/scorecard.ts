import { bootstrapMean, type Estimate } from './bootstrap.ts';
import { CALIBRATION_BINS, ForecastSums, type ProbabilitySums } from './forecast-sums.ts';
import { judgeForecasts, type EdgeVerdict } from './verdict.ts';

// Prices and payouts here are plain numbers from 0 to 1, for YES.

export interface MarketResult {
  readonly event: string;
  readonly payout: number;
  /** The last mid before the market closed, where one is known. */
  readonly closingMid?: number | undefined;
}

export interface SettledForecast extends MarketResult {
  readonly market: string;
  readonly probability: number;
  /** When the forecast was made. */
  readonly mid: number;
}

export interface Comparison {
  readonly strategy: number;
  readonly market: number;
  /** The market's score less the strategy's, so above zero is better than the market. */
  readonly gain: Estimate;
}

export interface CalibrationBin {
  readonly count: number;
  /** The means of what was forecast, and of what YES then paid. */
  readonly forecast: number;
  readonly outcome: number;
}

export interface Scorecard {
  readonly forecasts: number;
  readonly markets: number;
  readonly events: number;
  readonly brier: Comparison | null;
  readonly log: Comparison | null;
  /** The mean move of the price toward a forecast, from its mid to the closing one, in dollars. */
  readonly closingLineValue: Estimate | null;
  /** By tenth of probability, without the empty ones. */
  readonly calibration: Readonly<Record<Forecaster, readonly CalibrationBin[]>>;
  readonly verdict: EdgeVerdict;
}

const forecasters = ['strategy', 'market'] as const;
type Forecaster = (typeof forecasters)[number];
const scores = ['brier', 'log'] as const;
type Score = (typeof scores)[number];

interface EventSums extends Record<Score, Record<Forecaster, number>> {
  count: number;
  closingLineValue: number;
  closedCount: number;
  /** Its markets' luck, added as if they all won or lost together. */
  luck: number;
}

type Bins = { count: number; forecast: number; outcome: number }[];

const emptyBins = (): Bins =>
  Array.from({ length: CALIBRATION_BINS }, () => ({ count: 0, forecast: 0, outcome: 0 }));

function addBins(bins: Bins, sums: ProbabilitySums, payout: number): void {
  for (const [index, bin] of bins.entries()) {
    const { count = 0, probability = 0 } = sums.bins[index] ?? {};
    bin.count += count;
    bin.forecast += probability;
    bin.outcome += count * payout;
  }
}

const meansOf = (bins: Bins): CalibrationBin[] =>
  bins
    .filter(({ count }) => count > 0)
    .map(({ count, forecast, outcome }) => ({ count, forecast: forecast / count, outcome: outcome / count }));

/**
 * Scores markets as they settle. Every forecast weighs the same. Weighing every market the same would favour
 * those that ran straight to their result, and so reward a strategy for merely exaggerating the price.
 */
export class Scorer {
  readonly #events = new Map<string, EventSums>();
  readonly #bins = { strategy: emptyBins(), market: emptyBins() };
  #forecasts = 0;
  #markets = 0;
  #brierGain = 0;

  /** Summed over every forecast so far. */
  get brierGain(): number {
    return this.#brierGain;
  }

  settle(sums: ForecastSums, { event, payout, closingMid }: MarketResult): void {
    const totals = this.#events.get(event) ?? {
      ...{ brier: { strategy: 0, market: 0 }, log: { strategy: 0, market: 0 } },
      ...{ count: 0, closingLineValue: 0, closedCount: 0, luck: 0 },
    };
    this.#events.set(event, totals);
    totals.count += sums.count;
    for (const who of forecasters) {
      for (const score of scores) totals[score][who] += sums[who][score](payout);
      addBins(this.#bins[who], sums[who], payout);
    }
    if (closingMid !== undefined) {
      totals.closingLineValue += sums.closingLineValue(closingMid);
      totals.closedCount += sums.count;
    }
    this.#forecasts += sums.count;
    this.#markets++;
    totals.luck += Math.abs(sums.luck);
    this.#brierGain += sums.market.brier(payout) - sums.strategy.brier(payout);
  }

  scorecard(): Scorecard {
    const events = [...this.#events.values()];
    const forecasts = this.#forecasts;
    const compare = (score: Score): Comparison | null => {
      const meanOf = (who: Forecaster): number =>
        events.reduce((sum, event) => sum + event[score][who], 0) / forecasts;
      const gain = bootstrapMean(
        events.map((each) => [each[score].market - each[score].strategy, each.count]),
      );
      return gain && { strategy: meanOf('strategy'), market: meanOf('market'), gain };
    };
    const brier = compare('brier');
    const luckVariance = events.reduce((sum, { luck }) => sum + luck ** 2, 0);
    return {
      ...{ forecasts, markets: this.#markets, events: events.length, brier, log: compare('log') },
      closingLineValue: bootstrapMean(events.map((each) => [each.closingLineValue, each.closedCount])),
      calibration: { strategy: meansOf(this.#bins.strategy), market: meansOf(this.#bins.market) },
      verdict: judgeForecasts(events.length, brier?.gain, Math.sqrt(luckVariance) / forecasts),
    };
  }
}

/** How settled forecasts compare with the market's price. Plain JSON, and the same every time. */
export function scorecardOf(forecasts: Iterable<SettledForecast>): Scorecard {
  const scorer = new Scorer();
  for (const inMarket of Map.groupBy(forecasts, ({ market }) => market).values()) {
    const sums = new ForecastSums();
    for (const { probability, mid } of inMarket) sums.add(probability, mid);
    scorer.settle(sums, inMarket[0]!);
  }
  return scorer.scorecard();
}
