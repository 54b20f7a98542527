import { describeCash } from '#base/money/index.ts';
import type { ResultSource } from '#markets/market.ts';
import { limitInCash, type Limits } from '#risk/index.ts';
import { RESAMPLES } from '#strategies/scoring/bootstrap.ts';
import type { Execution } from '#strategies/trading/settings.ts';
import { fund } from './fund.ts';
import { WINDOWS } from './walk-forward.ts';

export interface Circumstances {
  readonly execution: Execution;
  readonly hasBarePrices: boolean;
  readonly hasPairs: boolean;
  readonly isFromFile: boolean;
  readonly isSwept: boolean;
  readonly resultSources: ReadonlyMap<ResultSource, number>;
}

const limit = (name: keyof Limits): string => describeCash(limitInCash(fund.limits, name, fund.bankroll));

/** What a reader must accept to believe the figures. */
export function assumptionsOf(given: Circumstances): string[] {
  const results = [...given.resultSources].map(
    ([source, count]) => `${count.toLocaleString('en-US')} ${source}`,
  );
  return [
    `The bankroll is ${describeCash(fund.bankroll)}, half at each venue, under the fund's limits and sizing. Every approval is given at once.`,
    `A loss of ${limit('dailyLoss')} in a day stops new risk until midnight UTC, and a drawdown of ${limit('drawdown')} stops it for good.`,
    "An order arrives after 250 ms, uses up the depth that it takes and pays the venue's fee. On sampled quotes it meets the next sample. Nobody reacts to it.",
    given.execution === 'rest' && 'Orders rest at the best bid, at the back of its queue.',
    "Where the recording is silent, a quote is for 100 contracts and the fee is the venue's standard one.",
    'Positions still open at the end count at their last mark, which is the bid in a tight book.',
    given.hasBarePrices && 'Prices without quotes are scored, not traded.',
    given.hasPairs &&
      "The recording's cross-venue pairs count as confirmed. Each side settles by its own result, and a basket's second leg is sent only once its first has filled.",
    given.isFromFile && 'Each forecast was really known at the time that its file gives.',
    given.isSwept &&
      `The recording is cut into ${WINDOWS} windows. Each but the first uses the parameters that did best before it, and only those are reported.`,
    'Each forecast is scored beside the last mid before it, and all weigh the same. The closing price is the last mid of a tight book, which may be during play.',
    `Intervals are 95%, from ${RESAMPLES.toLocaleString('en-US')} resamples of whole events. They do not allow for other strategies or parameters that you tried on the same data.`,
    results.length > 0 && `The markets' results are: ${results.join(', ')}.`,
  ].filter((sentence) => sentence !== false);
}
