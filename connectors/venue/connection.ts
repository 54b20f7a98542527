import type { Log } from '#base/log.ts';
import type { Cash, Price, Size } from '#base/money/index.ts';
import type { Candle } from '#markets/candles.ts';
import type { MarketEvent } from '#markets/events.ts';
import type { Market, MarketStatus } from '#markets/market.ts';
import type { Outcome } from '#markets/order.ts';
import type { TradingVenue, VenueReport } from './trading.ts';

/** A market matches when it passes every condition that is given. */
export interface MarketFilter {
  /** Kalshi's series ticker, or the slug of a Polymarket series. */
  readonly series?: string | undefined;
  /** A tag or category, in any case. */
  readonly tag?: string | undefined;
  /** Contracts traded in the last 24 hours. */
  readonly volumeMin?: Size | undefined;
  readonly closesWithinHours?: number | undefined;
  /** The most that it adds, busiest first. */
  readonly marketsMax: number;
}

export interface MarketSelection {
  /** A market's or an event's ticker or slug, or a condition id, with or without the venue's prefix. */
  readonly watchlist: readonly string[];
  readonly filters: readonly MarketFilter[];
}

export interface Catalogued {
  readonly market: Market;
  readonly status: MarketStatus;
  readonly openAtMs?: number | undefined;
  /** Only once the venue's result is final. */
  readonly result?: { readonly payout: Price; readonly atMs: number } | undefined;
}

export interface Discovery {
  readonly markets: readonly Catalogued[];
  /** Such as a watchlist entry that names nothing, or a market left out because its fees have no known formula. */
  readonly warnings: readonly string[];
}

/** Stamped at its period's end, when it became known. Where the venue keeps no quotes, it has only a price. */
export interface PastCandle extends Omit<Candle, 'startMs'> {
  readonly endMs: number;
  readonly bid?: Price | undefined;
  readonly ask?: Price | undefined;
}

export interface Span {
  readonly fromMs: number;
  readonly toMs: number;
}

/** A venue's public side. Its reads throw a `Refusal` that names the cause. */
export interface VenueMarkets {
  /** Markets that trade now or, given a span, those that traded at some time in it, settled ones too. */
  discover(selection: MarketSelection, during?: Span): Promise<Discovery>;
  /** By id, whatever their status. One that the venue does not know is left out. */
  lookUp(marketIds: readonly string[]): Promise<Catalogued[]>;
  /** Oldest first, in YES terms, in as many requests as the span needs. */
  candles(market: Market, span: Span, periodMinutes: 1 | 60 | 1_440): Promise<PastCandle[]>;
  /**
   * Makes these the markets that it follows. Each gives `listed` first, then its book and trades, and later any
   * change of terms or status, and its final result. Whenever its book cannot be trusted, it gives a `gap`.
   */
  follow(markets: readonly Catalogued[]): void;
}

export interface VenuePosition {
  readonly marketId: string;
  readonly outcome: Outcome;
  readonly size: Size;
  readonly cost: Cash;
}

export interface Holdings {
  /** Open orders are not taken out of it. */
  readonly cash: Cash;
  /** Where the venue keeps separate cash for each matching engine. */
  readonly cashByShard?: Readonly<Record<number, Cash>> | undefined;
  /** On Polymarket, a settled position stays here until it is redeemed. */
  readonly positions: readonly VenuePosition[];
}

export interface Diagnosis {
  readonly check: string;
  readonly status: 'ok' | 'warning' | 'failed';
  readonly detail: string;
  /** What to do about it. */
  readonly remedy?: string | undefined;
}

/** A venue's private side. Its reads throw a `Refusal` that names the cause. */
export interface VenueAccount extends TradingVenue {
  /** How long the venue's reads may trail its writes, and so how long a difference means nothing. */
  readonly readLagMs: number;
  /** The most by which the venue's figure for a position may differ from the sum of its fills. */
  readonly dust: Size;
  /** Names the account, never a secret. Two keys of one account give the same, as far as the venue lets us tell. */
  identify(): Promise<string>;
  /** Opens the private stream. Reports then arrive by themselves. */
  listen(): void;
  /** Reports the open orders, and every fill and settlement since then. */
  backfill(sinceMs: number): Promise<void>;
  readHoldings(): Promise<Holdings>;
}

export interface FeedHealth {
  /** `blocked` lasts until the connection is opened anew: the venue refuses this region or this key. */
  readonly state: 'connecting' | 'streaming' | 'polling' | 'down' | 'blocked';
  readonly detail?: string | undefined;
}

/** It makes no request until it is asked for something. */
export interface VenueConnection {
  readonly markets: VenueMarkets;
  /** Only with a key. */
  readonly account: VenueAccount | undefined;
  health(): FeedHealth;
  /** Checks clock, region, key, scope, balances and whatever else this venue needs. It changes nothing. */
  diagnose(): Promise<Diagnosis[]>;
  /** Ends its sockets, timers and requests. Its listener hears nothing afterwards. */
  close(): Promise<void>;
}

export interface VenueListener {
  readonly log: Log;
  /** Stamped with the wall clock at their arrival. */
  onMarketEvents(events: readonly MarketEvent[]): void;
  onReport(report: VenueReport): void;
  /** The private stream has opened or reopened, and may have missed something. */
  onReconnect(): void;
}
