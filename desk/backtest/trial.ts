import { ONE, type Price } from '#base/money/index.ts';
import type { Outcome } from '#markets/order.ts';
import type { Answer } from '#strategies/pricing/answer.ts';
import type { Known } from '#strategies/pricing/input.ts';
import { ForecastSums } from '#strategies/scoring/forecast-sums.ts';
import { Scorer } from '#strategies/scoring/scorecard.ts';
import type { ParameterValues } from '#strategies/strategy.ts';
import type { Execution } from '#strategies/trading/settings.ts';
import { Account } from './account.ts';
import { Trader } from './trader.ts';
import type { Watch } from './watch.ts';
import type { WatchedMarket } from './watched-market.ts';

export interface TrialTerms {
  readonly name: string;
  readonly execution: Execution;
  /** Without them the strategy is not asked. */
  readonly params: ParameterValues | undefined;
}

/** One strategy with one set of parameters and a bankroll of its own. Several can share a pass over a recording. */
export class Trial {
  readonly account: Account;
  readonly trader: Trader;
  readonly scorer = new Scorer();
  params: ParameterValues | undefined;
  forecasts = 0;
  readonly #unsettled = new Map<WatchedMarket, { readonly sums: ForecastSums; seenAtMs: number }>();

  constructor(watch: Watch, { name, execution, params }: TrialTerms) {
    this.account = new Account(watch);
    this.trader = new Trader(this.account, watch.board, name, execution);
    this.params = params;
  }

  withPosition(known: Known): Known {
    const held = (outcome: Outcome): number =>
      (this.account.risk.position(known.market.id, outcome)?.size ?? 0) / ONE;
    return { ...known, position: Object.freeze({ yes: held('yes'), no: held('no') }) };
  }

  /** Asking again on a price that has not been seen again is no new test, so only the first answer is scored. */
  answer(watched: WatchedMarket, answer: Answer): void {
    if (answer.kind === 'basket') return this.trader.takeBasket(answer.basket);
    if (answer.kind === 'no_opinion') return this.trader.reviewResting();
    const isFresh = this.#unsettled.get(watched)?.seenAtMs !== watched.seenAtMs;
    this.forecast(watched, answer.forecast.probability, isFresh);
  }

  forecast(watched: WatchedMarket, probability: number, isScored = true): void {
    const { listing, seenAtMs } = watched;
    const mid = watched.mid!;
    this.forecasts++;
    if (isScored) {
      const sums = this.#unsettled.get(watched)?.sums ?? new ForecastSums();
      sums.add(probability, mid / ONE);
      this.#unsettled.set(watched, { sums, seenAtMs });
    }
    if (watched.barePrice === undefined)
      this.trader.take({ listing, probability, mid, atMs: this.account.nowMs });
    else this.trader.pass('no_quote');
  }

  settle(watched: WatchedMarket, payout: Price): void {
    const { id, eventId } = watched.listing.market;
    this.account.settle(watched.listing.market, payout);
    const sums = this.#unsettled.get(watched)?.sums;
    const closingMid = watched.closingMid === undefined ? undefined : watched.closingMid / ONE;
    if (sums) this.scorer.settle(sums, { event: eventId, payout: payout / ONE, closingMid });
    this.#unsettled.delete(watched);
    this.trader.forget(id);
  }
}
