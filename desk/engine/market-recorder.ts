import { newId } from '#base/ids.ts';
import type { Listing } from '#markets/board.ts';
import { EMPTY_DEPTH, midOf } from '#markets/book.ts';
import { CANDLE_MS, extendCandle, type Candle } from '#markets/candles.ts';
import type { MarketEvent, NewsEvent, SettledEvent } from '#markets/events.ts';
import { pricingTrigger, type LastPricing } from '#strategies/pricing/trigger.ts';
import { signalFromCandles } from '#strategies/research/activity.ts';
import type { Signal } from '#strategies/research/signal.ts';
import type { StoredTrade } from '../market-data/market-view.ts';
import type { Batch } from './batch.ts';

export const STORED_LEVELS = 10;
export const NOT_FOLLOWED = 'the desk no longer follows this market';
const STORED_TRADES = 20;
/** More than Research's test of unusual activity looks back over. */
const CANDLES_IN_MEMORY = 70;

interface Tracked {
  readonly listing: Listing;
  candles: Candle[];
  /** The index in `candles` of the first one that has changed since they were stored. */
  unstoredFrom: number;
  readonly trades: StoredTrade[];
  updatedAtMs: number;
  settlement?: SettledEvent;
  priced?: LastPricing | undefined;
  noticed?: Signal;
}

const midIn = ({ book }: Listing): number | undefined => midOf(book.bid, book.ask);

/** Thins the feed into what roles and pages read, and decides which markets are worth waking an agent for. */
export class MarketRecorder {
  readonly #tracked = new Map<string, Tracked>();
  readonly #changed = new Set<Tracked>();
  #hasUnstoredListing = false;

  /** Orders and settlements refer to a market's row, so a new or ended market cannot wait for the next flush. */
  get mustFlush(): boolean {
    return this.#hasUnstoredListing;
  }

  note(event: Exclude<MarketEvent, NewsEvent>, listing: Listing): void {
    let tracked = this.#tracked.get(event.marketId);
    if (!tracked) {
      tracked = { listing, candles: [], unstoredFrom: 0, trades: [], updatedAtMs: event.atMs };
      this.#tracked.set(event.marketId, tracked);
    }
    tracked.updatedAtMs = event.atMs;
    this.#changed.add(tracked);
    if (event.kind === 'listed' || event.kind === 'settled') this.#hasUnstoredListing = true;
    if (event.kind === 'settled') tracked.settlement = event;
    if (
      event.kind === 'trade' &&
      tracked.trades.push({ atMs: event.atMs, price: event.price, size: event.size }) > STORED_TRADES
    ) {
      tracked.trades.shift();
    }

    const mid = midIn(listing);
    if (mid === undefined || listing.status !== 'open') return;
    const { candles } = tracked;
    const candle = extendCandle(candles.at(-1), event.atMs, mid, event.kind === 'trade' ? event.size : 0);
    if (candles.at(-1)?.startMs === candle.startMs) candles.pop();
    tracked.unstoredFrom = Math.min(tracked.unstoredFrom, candles.push(candle) - 1);
  }

  /** Puts a market's past, from its venue, before the candles that the desk has seen for itself. */
  addHistory(marketId: string, past: readonly Candle[]): void {
    const tracked = this.#tracked.get(marketId);
    if (!tracked) return;
    const firstMs = tracked.candles[0]?.startMs ?? tracked.updatedAtMs - (tracked.updatedAtMs % CANDLE_MS);
    const earlier = new Map(
      past.filter(({ startMs }) => startMs < firstMs).map((candle) => [candle.startMs, candle]),
    );
    tracked.candles = [...earlier.values(), ...tracked.candles];
    tracked.unstoredFrom = 0;
    tracked.priced = undefined;
    this.#changed.add(tracked);
  }

  noteNews({ atMs, item: { id, marketIds, ...item } }: NewsEvent, batch: Batch): void {
    batch.news.push({ ...item, id: newId(), key: id, markets: [...marketIds], at: new Date(atMs) });
  }

  /** While catching up after a restart: drops what is certainly stored already. */
  forgetHistory(): void {
    for (const tracked of this.#changed) {
      tracked.candles = tracked.candles.slice(-CANDLES_IN_MEMORY);
      tracked.unstoredFrom = 0;
      if (!tracked.settlement) continue;
      this.#changed.delete(tracked);
      this.#tracked.delete(tracked.settlement.marketId);
    }
  }

  /** Adds the changed markets to the batch, and gives the ids of those that are due a fresh price. */
  flush(batch: Batch, nowMs: number): string[] {
    for (const tracked of this.#changed) {
      this.#store(tracked, batch);
      if (tracked.settlement) this.#tracked.delete(tracked.settlement.marketId);
      else if (tracked.listing.status === 'open') this.#lookForActivity(tracked, batch, nowMs);
    }
    this.#changed.clear();
    this.#hasUnstoredListing = false;

    const due: string[] = [];
    for (const [marketId, tracked] of this.#tracked) {
      const mid = tracked.listing.status === 'open' ? midIn(tracked.listing) : undefined;
      const trigger = pricingTrigger(tracked.priced, { nowMs, mid, hasNewSignal: false });
      if (trigger === undefined || mid === undefined) continue;
      tracked.priced = { atMs: nowMs, mid };
      batch.wake('quant', trigger.replace('_', '-'), `market:${marketId}`);
      due.push(marketId);
    }
    return due;
  }

  #store(tracked: Tracked, batch: Batch): void {
    const { listing, settlement, candles } = tracked;
    const { market, status, book } = listing;
    batch.markets.push({
      id: market.id,
      terms: JSON.stringify(market),
      status,
      depth: JSON.stringify(settlement ? EMPTY_DEPTH : book.depth(STORED_LEVELS)),
      bookFault: book.fault ?? null,
      trades: JSON.stringify(tracked.trades),
      updatedAt: new Date(tracked.updatedAtMs),
      payout: settlement?.payout ?? null,
      resultSource: settlement?.source ?? null,
    });
    for (const candle of candles.slice(tracked.unstoredFrom))
      batch.candles.push({ ...candle, marketId: market.id });
    tracked.candles = candles.slice(-CANDLES_IN_MEMORY);
    tracked.unstoredFrom = tracked.candles.length;
  }

  #lookForActivity(tracked: Tracked, batch: Batch, nowMs: number): void {
    const signal = signalFromCandles({
      candles: tracked.candles,
      earlier: tracked.noticed ? [tracked.noticed] : [],
      nowMs,
    });
    if (!signal) return;
    tracked.noticed = signal;
    batch.wake('research', `unusual-${signal.kind}`, `market:${tracked.listing.market.id}`);
  }
}
