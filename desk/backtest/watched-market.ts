import { CENT, type Price, type Size } from '#base/money/index.ts';
import type { Listing } from '#markets/board.ts';
import { midOf } from '#markets/book.ts';
import { CANDLE_MS, extendCandle } from '#markets/candles.ts';
import {
  isBarePrice,
  type LevelEvent,
  type MarketEvent,
  type NewsEvent,
  type NewsItem,
} from '#markets/events.ts';
import { candleView, quotedView, SEEN_MAX, signalView, tradeView } from '#strategies/pricing/input.ts';
import type { QuoteFacts, StoredSignal } from '#strategies/pricing/input.ts';
import type { LastPricing } from '#strategies/pricing/trigger.ts';
import { signalFromCandles } from '#strategies/research/activity.ts';
import { signalFromNews } from '#strategies/research/news.ts';
import type { Signal } from '#strategies/research/signal.ts';
import type { QuotedMarket, SignalView } from '#strategies/strategy.ts';
import { History } from './history.ts';

/** The mid of a wider book, such as one that is emptying at the close, is no closing price. */
const CLOSING_SPREAD_MAX: Price = 10 * CENT;
/** As far back as the test of unusual activity asks for. */
const RECENT_SIGNALS_MS = 15 * CANDLE_MS;

/** What a desk would have stored of one market so far, and what its Research would have raised. */
export class WatchedMarket {
  readonly listing: Listing;
  readonly candles = new History(SEEN_MAX.candles, candleView);
  readonly trades = new History(SEEN_MAX.trades, tradeView);
  readonly signals = new History<Signal & StoredSignal, SignalView>(SEEN_MAX.signals, signalView);
  /** Undefined while it is not open. */
  mid: Price | undefined;
  /** The price in a file of prices without quotes. */
  barePrice: Price | undefined;
  /** Undefined until a price has followed the first. */
  closingMid: Price | undefined;
  seenAtMs = -Infinity;
  priced: LastPricing | undefined;
  hasNewSignal = false;
  readonly #recentSignals: Signal[] = [];
  #quoted: QuotedMarket | undefined;
  #bid: Price | undefined;
  #ask: Price | undefined;
  #firstMidAtMs = Infinity;
  #candleEndsAtMs = -Infinity;

  constructor(listing: Listing) {
    this.listing = listing;
  }

  get quote(): QuoteFacts {
    const { market, book } = this.listing;
    return { market, depth: book.depth(SEEN_MAX.levels), price: this.barePrice };
  }

  /** As the strategies that price its neighbours see it. */
  get quoted(): QuotedMarket {
    return (this.#quoted ??= quotedView(this.quote));
  }

  /** Gives whether it left the best prices and the minute as they were, as most changes do. If not, `note` it. */
  changeLevel(event: LevelEvent): boolean {
    const { book } = this.listing;
    book.apply(event);
    this.#quoted = undefined;
    if (this.mid !== undefined) this.seenAtMs = event.atMs;
    return event.atMs < this.#candleEndsAtMs && book.bid === this.#bid && book.ask === this.#ask;
  }

  /** Gives whether it deserves a fresh look. */
  note(event: Exclude<MarketEvent, NewsEvent>): boolean {
    const { book, status, market } = this.listing;
    const { atMs } = event;
    this.#quoted = undefined;
    const { bid, ask } = book;
    const isSameMinute = atMs < this.#candleEndsAtMs;
    this.#bid = bid;
    this.#ask = ask;

    let traded: Size = 0;
    if (event.kind === 'snapshot') this.barePrice = undefined;
    else if (event.kind === 'trade') {
      traded = event.size;
      if (!isBarePrice(event)) this.trades.push({ atMs, price: event.price, size: traded });
      else if (book.fault !== undefined) this.barePrice = event.price;
    }
    const before = this.mid;
    const mid = (this.mid = status === 'open' ? (midOf(bid, ask) ?? this.barePrice) : undefined);
    if (mid === undefined) return false;

    this.seenAtMs = atMs;
    if (atMs <= this.#firstMidAtMs) this.#firstMidAtMs = atMs;
    else if ((ask ?? 0) - (bid ?? 0) <= CLOSING_SPREAD_MAX && atMs <= (market.closeAtMs ?? atMs))
      this.closingMid = mid;
    if (isSameMinute && mid === before && traded === 0) return false;
    const candle = extendCandle(isSameMinute ? this.candles.pop() : undefined, atMs, mid, traded);
    this.candles.push(candle);
    this.#candleEndsAtMs = candle.startMs + CANDLE_MS;
    return true;
  }

  readNews(item: NewsItem, nowMs: number): void {
    this.#raise(signalFromNews({ item, market: this.listing.market, mid: this.mid, nowMs }));
  }

  lookForActivity(nowMs: number): void {
    while (nowMs - (this.#recentSignals[0]?.atMs ?? nowMs) > RECENT_SIGNALS_MS) this.#recentSignals.shift();
    this.#raise(signalFromCandles({ candles: this.candles.items, earlier: this.#recentSignals, nowMs }));
  }

  #raise(signal: Signal | undefined): void {
    if (!signal || this.signals.items.some(({ key }) => key === signal.key)) return;
    this.signals.push({ ...signal, id: signal.key });
    this.#recentSignals.push(signal);
    this.hasNewSignal = true;
  }
}
