import { CENT, ONE, type Price } from '#base/money/index.ts';
import type { BookSide, Level } from '#markets/book.ts';
import type { LevelEvent, SnapshotEvent, TradeEvent } from '#markets/events.ts';
import {
  isFields,
  isQuote,
  mirrorLevels,
  readAmount,
  readFields,
  readId,
  readLevels,
  readPrice,
  readSize,
  unexpected,
  type Fields,
} from '../frames/fields.ts';
import { readTime } from '../frames/times.ts';
import type { FrameEvent, FrameMapper } from '../frames/mapper.ts';
import { BookSequence } from './book-sequence.ts';
import { DeltaText } from './delta-text.ts';
import { parseKalshiFrame } from './frame-text.ts';
import { Lifecycle } from './lifecycle-frames.ts';

const BOOK_FIELDS = ['delta_fp', 'delta', 'yes_dollars_fp', 'no_dollars_fp'];

/** Maps the public channels of one Kalshi socket: the current shapes, and the older ones in whole cents. */
export class KalshiFrameMapper implements FrameMapper {
  readonly parse = parseKalshiFrame;
  readonly #useYesPrice: boolean;
  readonly #marketIds = new Map<unknown, string>();
  readonly #sequence = new BookSequence();
  readonly #deltaText = new DeltaText();
  readonly #lifecycle = new Lifecycle();

  /** `useYesPrice` is the subscription's flag of that name. The frames themselves do not show it. */
  constructor({ useYesPrice }: { useYesPrice: boolean }) {
    this.#useYesPrice = useYesPrice;
  }

  timeOf(frame: unknown): number | undefined {
    if (!isFields(frame) || !isFields(frame.msg)) return undefined;
    const { ts_ms, ts, determination_ts, settled_ts } = frame.msg;
    const time = frame.sending_ts_ms ?? ts_ms ?? ts ?? settled_ts ?? determination_ts;
    return time === undefined || time === null ? undefined : readTime('the time', time);
  }

  map(frame: unknown, atMs: number): FrameEvent[] {
    if (!isFields(frame)) return [];
    const gaps = this.#sequence.follow(frame, atMs);
    const events = this.#eventsOf(frame, atMs);
    return gaps ? [...gaps, ...events] : events;
  }

  mapText(text: string, notBeforeMs: number): LevelEvent | undefined {
    const delta = this.#deltaText;
    if (this.#sequence.isFollowed || !delta.read(text, this.#marketIds)) return undefined;
    const { marketId, isYes, size } = delta;
    const price = isYes || this.#useYesPrice ? delta.price : ONE - delta.price;
    const atMs = Math.max(delta.atMs, notBeforeMs);
    return { kind: 'delta', atMs, marketId, side: isYes ? 'bid' : 'ask', price, size };
  }

  #eventsOf({ type, msg }: Fields, atMs: number): FrameEvent[] {
    switch (type) {
      case 'orderbook_delta':
        return this.#delta(readFields('msg', msg), atMs);
      case 'trade':
        return [this.#trade(readFields('msg', msg), atMs)];
      case 'orderbook_snapshot':
        return [this.#snapshot(readFields('msg', msg), atMs)];
      case 'market_lifecycle_v2': {
        // This channel cannot be filtered: it reports on every market of the exchange.
        const fields = readFields('msg', msg);
        const marketId = this.#marketIds.get(fields.market_ticker);
        return marketId === undefined ? [] : this.#lifecycle.map(fields, marketId, atMs);
      }
      default:
        // Passing over an unknown message is safe unless it changes a book.
        if (isFields(msg) && BOOK_FIELDS.some((name) => name in msg)) {
          throw unexpected('type', type, 'orderbook_snapshot or orderbook_delta');
        }
        return [];
    }
  }

  #snapshot(msg: Fields, atMs: number): SnapshotEvent {
    const marketId = this.#marketIdOf(msg);
    const bids = levelsOf(msg, 'yes');
    const noLevels = levelsOf(msg, 'no');
    this.#sequence.include(marketId);
    const asks = this.#useYesPrice ? noLevels : mirrorLevels(noLevels);
    return { kind: 'snapshot', atMs, marketId, bids, asks, sampled: false };
  }

  #delta(msg: Fields, atMs: number): LevelEvent[] {
    const marketId = this.#marketIdOf(msg);
    if (msg.side !== 'yes' && msg.side !== 'no') throw unexpected('side', msg.side, 'yes or no');
    const listed =
      msg.price_dollars === undefined && msg.price !== undefined
        ? readCents('price', msg.price)
        : readPrice('price_dollars', msg.price_dollars);
    const size = readAmount('delta_fp', msg.delta_fp ?? msg.delta);
    const price = msg.side === 'yes' || this.#useYesPrice ? listed : ONE - listed;
    const side = msg.side === 'yes' ? 'bid' : 'ask';
    return isQuote(price) ? [{ kind: 'delta', atMs, marketId, side, price, size }] : [];
  }

  #trade(msg: Fields, atMs: number): TradeEvent {
    const price =
      msg.yes_price_dollars === undefined && msg.yes_price !== undefined
        ? readCents('yes_price', msg.yes_price)
        : readPrice('yes_price_dollars', msg.yes_price_dollars);
    const size = readSize('count_fp', msg.count_fp ?? msg.count);
    const marketId = this.#marketIdOf(msg);
    return { kind: 'trade', atMs, marketId, price, size, restingSide: restingSideOf(msg) };
  }

  /** Every event of a market shares one id string, which makes each later look-up by id cheap. */
  #marketIdOf({ market_ticker: ticker }: Fields): string {
    let marketId = this.#marketIds.get(ticker);
    if (marketId === undefined) {
      marketId = `kalshi:${readId('market_ticker', ticker)}`;
      this.#marketIds.set(ticker, marketId);
    }
    return marketId;
  }
}

function levelsOf(msg: Fields, outcome: 'yes' | 'no'): Level[] {
  for (const name of [`${outcome}_dollars_fp`, `${outcome}_dollars`]) {
    if (msg[name] !== undefined) return readLevels(name, msg[name] ?? []);
  }
  return readLevels(outcome, msg[outcome] ?? [], readCents);
}

function readCents(name: string, cents: unknown): Price {
  if (typeof cents === 'number' && Number.isInteger(cents) && cents >= 0 && cents <= 100) return cents * CENT;
  throw unexpected(name, cents, 'whole cents from 0 to 100');
}

function restingSideOf(msg: Fields): BookSide | undefined {
  // A block trade is matched off the book, so it met no resting order.
  if (msg.is_block_trade === true) return undefined;
  const taker = msg.taker_book_side ?? msg.taker_outcome_side ?? msg.taker_side;
  if (taker === 'bid' || taker === 'yes') return 'ask';
  return taker === 'ask' || taker === 'no' ? 'bid' : undefined;
}
