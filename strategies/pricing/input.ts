import { ONE, type Price, type Size } from '#base/money/index.ts';
import { midOf, type Depth, type Level } from '#markets/book.ts';
import type { Candle } from '#markets/candles.ts';
import type { Market } from '#markets/market.ts';
import type { Outcome } from '#markets/order.ts';
import type { Signal } from '../research/signal.ts';
import type { BookView, CandleView, LevelView, MarketView, PricingInput } from '../strategy.ts';
import type { QuotedMarket, SeriesPoint, SignalView, SportsbookView, TradeView } from '../strategy.ts';

/** How much of each history a strategy sees, on a desk and in a backtest alike. */
export const SEEN_MAX = { levels: 10, trades: 20, candles: 120, signals: 50, related: 50, seriesPoints: 500 };

export type StoredSignal = Omit<Signal, 'key'> & { readonly id: string };

export interface QuoteFacts {
  readonly market: Market;
  readonly depth: Depth;
  /** Stands in for the mid in a file of prices without quotes. */
  readonly price?: Price | undefined;
}

/** What the desk knows of one market, in exact units. Histories may come in any order. */
export interface MarketFacts extends QuoteFacts {
  readonly candles: readonly Candle[];
  readonly signals: readonly StoredSignal[];
  readonly trades?: readonly { readonly atMs: number; readonly price: Price; readonly size: Size }[];
  readonly related?: readonly QuoteFacts[];
  readonly twin?: (QuoteFacts & { readonly inverted: boolean; readonly tradable: boolean }) | undefined;
  readonly sportsbook?: SportsbookView | undefined;
  readonly series?: ReadonlyMap<string, readonly SeriesPoint[]>;
  readonly position: Readonly<Record<Outcome, Size>>;
  readonly nowMs: number;
}

/** All that strategies share. Each gets its own parameters beside it. */
export type Known = Omit<PricingInput, 'params'>;

/** Leaves out whatever is dated after `nowMs`. It is frozen, so several strategies can share it. */
export function pricingInput(facts: MarketFacts): Known {
  const { position, nowMs, twin, sportsbook } = facts;
  const upToNow = <Item extends { atMs: number }, View>(
    items: readonly Item[],
    view: (item: Item) => View,
  ): readonly View[] =>
    Object.freeze(
      items
        .filter(({ atMs }) => atMs <= nowMs)
        .sort((a, b) => a.atMs - b.atMs)
        .map(view),
    );
  const candles = facts.candles.filter(({ startMs }) => startMs <= nowMs).map(candleView);
  const series = [...(facts.series ?? [])]
    .map(([name, points]) => [name, upToNow(points, pointView)] as const)
    // Even the name of a series that starts later would tell of the future.
    .filter(([, points]) => points.length > 0);
  return Object.freeze({
    ...quotedView(facts),
    trades: upToNow(facts.trades ?? [], tradeView),
    candles: Object.freeze(candles.sort((a, b) => a.startMs - b.startMs)),
    related: Object.freeze((facts.related ?? []).map(quotedView)),
    twin: twin && Object.freeze({ ...quotedView(twin), inverted: twin.inverted, tradable: twin.tradable }),
    sportsbook:
      sportsbook && sportsbook.atMs <= nowMs
        ? Object.freeze({ probability: sportsbook.probability, atMs: sportsbook.atMs })
        : undefined,
    signals: upToNow(facts.signals, signalView),
    series: Object.freeze(Object.fromEntries(series)),
    position: Object.freeze({ yes: position.yes / ONE, no: position.no / ONE }),
    now: nowMs,
  });
}

export function quotedView({ market, depth, price }: QuoteFacts): QuotedMarket {
  return Object.freeze({ market: marketView(market), book: bookView(depth, price) });
}

function pointView({ atMs, value }: SeriesPoint): SeriesPoint {
  return Object.freeze({ atMs, value });
}

export function tradeView({ atMs, price, size }: TradeView): TradeView {
  return Object.freeze({ atMs, price: price / ONE, size: size / ONE });
}

function dollarsOf(price: Price | undefined): number | undefined {
  return price === undefined ? undefined : price / ONE;
}

function marketView({ id, venue, title, eventId, category, rules, closeAtMs, fees }: Market): MarketView {
  const takerFeeRate = fees.takerRate / ONE;
  const feeExponent = fees.formula === 'polymarket' ? fees.exponent : 1;
  return Object.freeze({ id, venue, title, eventId, category, rules, closeAtMs, takerFeeRate, feeExponent });
}

function levelView([price, size]: Level): LevelView {
  return Object.freeze({ price: price / ONE, size: size / ONE });
}

function bookView({ bids, asks }: Depth, price: Price | undefined): BookView {
  const bid = bids[0]?.[0];
  const ask = asks[0]?.[0];
  return Object.freeze({
    bid: dollarsOf(bid),
    ask: dollarsOf(ask),
    mid: dollarsOf(midOf(bid, ask) ?? price),
    bids: Object.freeze(bids.map(levelView)),
    asks: Object.freeze(asks.map(levelView)),
  });
}

export function candleView({ startMs, open, high, low, close, volume }: Candle): CandleView {
  return Object.freeze({
    startMs,
    open: open / ONE,
    high: high / ONE,
    low: low / ONE,
    close: close / ONE,
    volume: volume / ONE,
  });
}

export function signalView({ id, kind, direction, strength, summary, mid, atMs }: StoredSignal): SignalView {
  return Object.freeze({ id, kind, direction, strength, summary, mid: dollarsOf(mid), atMs });
}
