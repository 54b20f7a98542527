import { CENT, formatCash, parseDecimal } from '#base/money/index.ts';
import { MarketBoard } from '#markets/board.ts';
import { marketWithDefaults, type Market } from '#markets/market.ts';
import type { Fill, OrderTerms } from '#markets/order.ts';
import { uniformGrid } from '#markets/price-grid.ts';
import { venueOf } from '#markets/venues.ts';
import { defaultGuards, defaultLimits, judge, RiskState, type GateRequest } from './index.ts';

export const units = (amount: number | string) => parseDecimal(String(amount));
export const NOW_MS = Date.UTC(2026, 2, 18, 12);
export const HOUR_MS = 3_600_000;
/** So that a test of something else can use any price and size. */
export const slackGuards = {
  ...defaultGuards,
  collar: units(1),
  depthShare: units(1e6),
  closeMarginSeconds: 0,
  ordersPerMinute: 1e6,
};
export const NO_FEES = { formula: 'polymarket', takerRate: 0, exponent: 1 } as const;

export const marketOf = (id: string, known: Partial<Market> = {}) =>
  marketWithDefaults(id, venueOf(id)!, { grid: uniformGrid(CENT), fees: NO_FEES, ...known });

/** Reads `buy 100 yes 0.40`. */
export function termsOf(marketId: string, text: string, more: Partial<OrderTerms> = {}) {
  const [side, size, outcome, price] = text.split(' ');
  return {
    marketId,
    side,
    outcome,
    size: units(size),
    price: units(price),
    type: 'ioc',
    ...more,
  } as OrderTerms;
}

export function fillOf(terms: OrderTerms, more: Partial<Fill> = {}): Fill {
  const { marketId, outcome, side, price, size } = terms;
  const fill = { sequence: 1, orderId: 'by-hand', atMs: NOW_MS, fee: 0, liquidity: 'taker' } as const;
  return { ...fill, marketId, outcome, side, price, size, ...more };
}

export const inDollars = (amounts: object) =>
  Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [name, formatCash(amount)]));

/** A $10,000 desk with the default limits, whose markets are quoted 0.49 to 0.51. */
export class TestDesk {
  readonly board = new MarketBoard();
  risk = new RiskState();
  nowMs = NOW_MS;
  #orderCount = 0;

  constructor(cashPerVenue = 5_000) {
    this.risk.deposit('kalshi', units(cashPerVenue));
    this.risk.deposit('polymarket', units(cashPerVenue));
  }

  list(marketId: string, known: Partial<Market> = {}) {
    this.board.apply({ kind: 'listed', atMs: this.nowMs, marketId, market: marketOf(marketId, known) });
    this.quote(marketId, 0.49, 0.51);
    return this.board.get(marketId)!;
  }

  listing(marketId: string) {
    return this.board.get(marketId) ?? this.list(marketId);
  }

  quote(marketId: string, bid?: number, ask?: number) {
    const side = (price?: number) => (price === undefined ? [] : [[units(price), units(100)] as const]);
    const book = { bids: side(bid), asks: side(ask), sampled: false };
    return this.apply({ kind: 'snapshot', marketId, ...book });
  }

  apply(event: object) {
    return this.risk.observe(this.board.apply({ atMs: this.nowMs, ...event } as any)!);
  }

  judge(terms: OrderTerms, more: Partial<GateRequest> = {}) {
    return judge({
      terms,
      listing: this.listing(terms.marketId),
      feedAlive: true,
      deskState: 'active',
      limits: defaultLimits,
      guards: slackGuards,
      bankroll: units(10_000),
      risk: this.risk,
      nowMs: this.nowMs,
      approved: false,
      ...more,
    });
  }

  /** Judges and reserves. */
  place(marketId: string, text: string, more: Partial<GateRequest> = {}) {
    const terms = termsOf(marketId, text);
    const verdict = this.judge(terms, more);
    const id = `order-${++this.#orderCount}`;
    this.risk.reserve(id, this.listing(marketId).market, terms, verdict, this.nowMs);
    return id;
  }

  fill(marketId: string, text: string, more: Partial<Fill> = {}) {
    return this.risk.fill(fillOf(termsOf(marketId, text), more), this.listing(marketId));
  }

  /** The codes of its denials or, failing those, of its reasons for approval. */
  codes(marketId: string, text: string, more: Partial<GateRequest> = {}) {
    const { denials, approvalReasons } = this.judge(termsOf(marketId, text), more);
    return [...denials, ...approvalReasons].map(({ code }) => code);
  }

  exposure(marketId: string) {
    return inDollars(this.risk.exposureAround(this.listing(marketId).market));
  }
}
