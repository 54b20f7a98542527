import { ONE, type Price, type Size } from '#base/money/index.ts';
import { midOf, type Depth, type Level } from '#markets/book.ts';
import type { Candle } from '#markets/candles.ts';
import type { Market } from '#markets/market.ts';
import type { Outcome } from '#markets/order.ts';
import type { Signal } from '../research/signal.ts';
import type { BookView, CandleView, LevelView, MarketView, PricingInput, SignalView } from '../strategy.ts';

export type StoredSignal = Omit<Signal, 'key'> & { readonly id: string };

/** What the desk knows of one market, in exact units. Candles and signals may come in any order. */
export interface MarketFacts {
  readonly market: Market;
  readonly depth: Depth;
  readonly candles: readonly Candle[];
  readonly signals: readonly StoredSignal[];
  readonly position: Readonly<Record<Outcome, Size>>;
  readonly nowMs: number;
}

/** Leaves out whatever is dated after `nowMs`. It is frozen, so several strategies can share it. */
export function pricingInput(facts: MarketFacts): PricingInput {
  const { position, nowMs } = facts;
  const candles = facts.candles.filter(({ startMs }) => startMs <= nowMs).map(candleView);
  const signals = facts.signals.filter(({ atMs }) => atMs <= nowMs).map(signalView);
  return Object.freeze({
    market: marketView(facts.market),
    book: bookView(facts.depth),
    candles: Object.freeze(candles.toSorted((a, b) => a.startMs - b.startMs)),
    signals: Object.freeze(signals.toSorted((a, b) => a.atMs - b.atMs)),
    position: Object.freeze({ yes: position.yes / ONE, no: position.no / ONE }),
    now: nowMs,
  });
}

function dollarsOf(price: Price | undefined): number | undefined {
  return price === undefined ? undefined : price / ONE;
}

function marketView({ id, venue, title, eventId, category, rules, closeAtMs, fees }: Market): MarketView {
  const takerFeeRate = fees.takerRate / ONE;
  return Object.freeze({ id, venue, title, eventId, category, rules, closeAtMs, takerFeeRate });
}

function levelView([price, size]: Level): LevelView {
  return Object.freeze({ price: price / ONE, size: size / ONE });
}

function bookView({ bids, asks }: Depth): BookView {
  const bid = bids[0]?.[0];
  const ask = asks[0]?.[0];
  return Object.freeze({
    bid: dollarsOf(bid),
    ask: dollarsOf(ask),
    mid: dollarsOf(midOf(bid, ask)),
    bids: Object.freeze(bids.map(levelView)),
    asks: Object.freeze(asks.map(levelView)),
  });
}

function candleView({ startMs, open, high, low, close, volume }: Candle): CandleView {
  return Object.freeze({
    startMs,
    open: open / ONE,
    high: high / ONE,
    low: low / ONE,
    close: close / ONE,
    volume: volume / ONE,
  });
}

function signalView({ id, kind, direction, strength, summary, mid, atMs }: StoredSignal): SignalView {
  return Object.freeze({ id, kind, direction, strength, summary, mid: dollarsOf(mid), atMs });
}
