import { CENT, valueOf, type Cash, type Price, type Size } from '#base/money/index.ts';
import type { Listing, MarketBoard } from '#markets/board.ts';
import { outcomes, rests, type OrderTerms, type Outcome } from '#markets/order.ts';
import { limitInCash } from '#risk/index.ts';
import { sizeBasket, type LegMarket } from '#strategies/baskets/sizing.ts';
import { SEEN_MAX } from '#strategies/pricing/input.ts';
import type { Basket } from '#strategies/strategy.ts';
import { exitFor } from '#strategies/trading/exit.ts';
import type { Execution } from '#strategies/trading/settings.ts';
import { sizeOrder } from '#strategies/trading/sizing.ts';
import { reviewOrder } from '#strategies/trading/upkeep.ts';
import type { Account, WorkingOrder } from './account.ts';
import { Baskets } from './baskets.ts';
import { fund } from './fund.ts';

/** The gate also reserves for the venue's rounding of each fill. */
const ORDER_LOSS_MAX: Cash = limitInCash(fund.limits, 'orderLoss', fund.bankroll) - CENT;

const SIZING_TERMS = { bankroll: fund.bankroll, settings: fund.sizing, lossMax: ORDER_LOSS_MAX };

export interface StandingForecast {
  readonly listing: Listing;
  readonly probability: number;
  readonly mid: Price;
  readonly atMs: number;
}

/** Does with forecasts what the fund's Trader does: closes what they no longer support, and adds to what they do. */
export class Trader {
  /** Why forecasts led to no order, by code. */
  readonly passes = new Map<string, number>();
  readonly baskets: Baskets;
  readonly #account: Account;
  readonly #board: MarketBoard;
  readonly #strategy: string;
  readonly #execution: Execution;
  readonly #latest = new Map<string, StandingForecast>();
  /** The probability on which each resting order was priced. */
  readonly #resting = new Map<WorkingOrder, number>();
  readonly #takenBack = new WeakSet<WorkingOrder>();

  constructor(account: Account, board: MarketBoard, strategy: string, execution: Execution) {
    this.baskets = new Baskets(account, board, strategy);
    this.#board = board;
    this.#account = account;
    this.#strategy = strategy;
    this.#execution = execution;
  }

  take(forecast: StandingForecast): void {
    this.#latest.set(forecast.listing.market.id, forecast);
    this.reviewResting();
    const terms = this.#exit(forecast) ?? this.#entry(forecast);
    if (terms) this.#propose(terms, forecast);
  }

  takeBasket(basket: Basket): void {
    if (this.#account.mayOnlyReduce) return this.pass('loss_limit');
    if (basket.legs.some(({ market }) => this.baskets.isOpenIn(market))) return this.pass('basket_open');
    const markets = basket.legs.map((leg) => this.#factsOf(this.#board.get(leg.market)!));
    const sizing = sizeBasket({ ...SIZING_TERMS, basket, markets, nowMs: this.#account.nowMs });
    if (sizing.kind === 'none') this.pass(sizing.code);
    else if (this.baskets.hasJustFailed(sizing.terms)) this.pass('basket_failed');
    else this.baskets.propose(sizing.terms);
  }

  /** The Trader's heartbeat. An exit that did not fill gets no new forecast, so the standing one is read again. */
  doRound(): void {
    this.reviewResting();
    const sinceMs = this.#account.nowMs - fund.guards.forecastAgeSeconds * 1_000;
    for (const { marketId } of this.#account.risk.positions()) {
      const forecast = this.#latest.get(marketId);
      const terms = forecast && forecast.atMs >= sinceMs ? this.#exit(forecast) : undefined;
      if (terms) this.#propose(terms, forecast!);
    }
  }

  reviewResting(): void {
    for (const [order, placedOn] of this.#resting) {
      const { listing, probability } = this.#latest.get(order.terms.marketId)!;
      const upkeep = reviewOrder({
        ...{ order: order.terms, market: listing.market, depth: listing.book.depth(SEEN_MAX.levels) },
        ...{ probability, placedOn: { probability: placedOn, moveMax: fund.sizing.repriceMove } },
      });
      if (upkeep.action === 'keep') continue;
      this.#resting.delete(order);
      this.#takenBack.add(order);
      this.#account.cancel(order);
    }
  }

  forget(marketId: string): void {
    this.#latest.delete(marketId);
  }

  pass(code: string): undefined {
    this.passes.set(code, (this.passes.get(code) ?? 0) + 1);
  }

  #propose(terms: OrderTerms, { probability, atMs }: StandingForecast): void {
    const order = this.#account.propose(terms, { strategy: this.#strategy, atMs }, (ended) => {
      this.#resting.delete(ended);
      const latest = this.#latest.get(terms.marketId);
      if (this.#takenBack.has(ended) && latest?.listing.status === 'open') this.take(latest);
    });
    if (order && rests(terms.type)) this.#resting.set(order, probability);
  }

  #exit({ listing: { market, book, status }, probability }: StandingForecast): OrderTerms | undefined {
    for (const outcome of status === 'open' ? outcomes : []) {
      const size = this.#sellable(market.id, outcome);
      if (size === 0) continue;
      const holding = { market, depth: book.depth(SEEN_MAX.levels), outcome, size };
      const exit = exitFor(holding, probability, fund.sizing.slippageMax);
      if (exit) return exit.terms;
    }
    return undefined;
  }

  #entry({ listing, probability, mid }: StandingForecast): OrderTerms | undefined {
    if (this.#account.mayOnlyReduce) return this.pass('loss_limit');
    const sizing = sizeOrder({
      ...SIZING_TERMS,
      ...this.#factsOf(listing),
      probability,
      forecastMid: mid,
      execution: this.#execution,
      nowMs: this.#account.nowMs,
    });
    return sizing.kind === 'order' ? sizing.terms : this.pass(sizing.code);
  }

  #factsOf({ market, book }: Listing): LegMarket {
    const staked = { yes: this.#staked(market.id, 'yes'), no: this.#staked(market.id, 'no') };
    return { market, depth: book.depth(SEEN_MAX.levels), staked };
  }

  #working(marketId: string, outcome: Outcome, side: OrderTerms['side']): OrderTerms[] {
    return this.#account
      .workingIn(marketId)
      .map(({ terms }) => terms)
      .filter((terms) => terms.outcome === outcome && terms.side === side);
  }

  #sellable(marketId: string, outcome: Outcome): Size {
    const held = this.#account.risk.position(marketId, outcome)?.size ?? 0;
    if (held === 0 || this.baskets.isOpenIn(marketId) || this.#working(marketId, outcome, 'sell').length > 0)
      return 0;
    return Math.max(0, held - this.baskets.held(marketId, outcome));
  }

  #staked(marketId: string, outcome: Outcome): Cash {
    const held = this.#account.risk.position(marketId, outcome);
    return this.#working(marketId, outcome, 'buy').reduce<Cash>(
      (sum, { size, price }) => sum + valueOf(size, price, 'up'),
      held ? held.cost + held.fees : 0,
    );
  }
}
