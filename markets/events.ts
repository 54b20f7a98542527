import type { Price, Size } from '#base/money/index.ts';
import type { BookSide, Level } from './book.ts';
import type { Market, MarketStatus, ResultSource } from './market.ts';

export interface NewsItem {
  /** The same item always has the same id. */
  readonly id: string;
  readonly headline: string;
  readonly summary: string;
  readonly source: string;
  readonly url?: string;
  readonly marketIds: readonly string[];
}

interface InMarket {
  readonly atMs: number;
  readonly marketId: string;
}

/** Replaces the book. Levels are in YES terms, in any order. */
export interface SnapshotEvent extends InMarket {
  readonly kind: 'snapshot';
  readonly bids: readonly Level[];
  readonly asks: readonly Level[];
  /** The book was polled, so nothing is known of it between this sample and the next. */
  readonly sampled: boolean;
}

/** `level` sets the size at a price, and `delta` adds to it. */
export interface LevelEvent extends InMarket {
  readonly kind: 'level' | 'delta';
  readonly side: BookSide;
  readonly price: Price;
  readonly size: Size;
}

/** Messages were lost, so the book is unknown until its next snapshot. */
export interface GapEvent extends InMarket {
  readonly kind: 'gap';
  readonly reason: string;
}

/** A trade leaves the book alone: its change arrives separately. */
export interface TradeEvent extends InMarket {
  readonly kind: 'trade';
  /** In YES terms. */
  readonly price: Price;
  readonly size: Size;
  /** The side of the book that was resting, where the feed says. */
  readonly restingSide?: BookSide;
}

/** A price from a source without quotes. It is a trade of size 0, so no order fills on it. */
export const isBarePrice = (event: MarketEvent): boolean => event.kind === 'trade' && event.size === 0;

/** Comes before a market's other events, and again when its terms change. */
export interface ListedEvent extends InMarket {
  readonly kind: 'listed';
  readonly market: Market;
}

export interface StatusEvent extends InMarket {
  readonly kind: 'status';
  readonly status: Exclude<MarketStatus, 'settled'>;
}

export interface SettledEvent extends InMarket {
  readonly kind: 'settled';
  /** What a YES contract pays, from 0 to 1. A NO contract pays the rest of the dollar. */
  readonly payout: Price;
  readonly source: ResultSource;
}

export interface NewsEvent {
  readonly kind: 'news';
  readonly atMs: number;
  readonly item: NewsItem;
}

export type BookEvent = SnapshotEvent | LevelEvent | GapEvent;
export type MarketEvent = BookEvent | TradeEvent | ListedEvent | StatusEvent | SettledEvent | NewsEvent;

/** Events whose `atMs` never steps back, in batches because awaiting each one would cost more than reading it. */
export type MarketFeed = AsyncIterable<readonly MarketEvent[]>;
