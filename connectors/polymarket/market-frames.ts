import { ONE } from '#base/money/index.ts';
import type { LevelEvent } from '#markets/events.ts';
import { bookSideOf, mirrorPrice, type Outcome, type Side } from '#markets/order.ts';
import { uniformGrid } from '#markets/price-grid.ts';
import {
  isFields,
  isQuote,
  mirrorLevels,
  optionalText,
  readFields,
  readId,
  readLevels,
  readList,
  readPrice,
  readSize,
  unexpected,
  type Fields,
} from '../frames/fields.ts';
import { readTime } from '../frames/times.ts';
import type { FrameEvent, FrameMapper, TermsEvent } from '../frames/mapper.ts';

const BOOK_FIELDS = ['bids', 'asks', 'changes', 'price_changes'];

/** Says which outcome a market's token is, and throws `Unreadable` for a token that it does not know. */
export type OutcomeOfToken = (marketId: string, token: string) => Outcome;

/**
 * Maps Polymarket's market channel, in its 2024, 2025 and current shapes. The two tokens' books are two
 * views of the same orders, and sizes are totals, so either token's message sets the one YES book.
 */
export class PolymarketFrameMapper implements FrameMapper {
  readonly #outcomeOf: OutcomeOfToken;
  readonly #marketIds = new Map<unknown, string>();

  constructor(outcomeOf: OutcomeOfToken) {
    this.#outcomeOf = outcomeOf;
  }

  timeOf(frame: unknown): number | undefined {
    let latestMs: number | undefined;
    for (const { timestamp } of messagesOf(frame)) {
      if (timestamp === undefined || timestamp === null || timestamp === '') continue;
      latestMs = Math.max(latestMs ?? 0, readTime('timestamp', timestamp));
    }
    return latestMs;
  }

  map(frame: unknown, atMs: number): FrameEvent[] {
    const events: FrameEvent[] = [];
    for (const message of messagesOf(frame)) {
      if (message.event_type === 'price_change') this.#addChanges(message, atMs, events);
      else events.push(...this.#eventsOf(message, atMs));
    }
    return events;
  }

  #eventsOf(message: Fields, atMs: number): FrameEvent[] {
    switch (message.event_type) {
      case 'book':
        return this.#book(message, atMs);
      case 'last_trade_price':
        return this.#trade(message, atMs);
      case 'tick_size_change':
        return [tickEvent(this.#marketIdOf(message), atMs, 'new_tick_size', message.new_tick_size)];
      case 'market_resolved': {
        const marketId = this.#marketIds.get(message.market);
        if (marketId === undefined) return [];
        const winner = this.#outcomeOf(marketId, readId('winning_asset_id', message.winning_asset_id));
        return [{ kind: 'settled', atMs, marketId, payout: winner === 'yes' ? ONE : 0, source: 'official' }];
      }
      default:
        // Passing over an unknown message is safe unless it changes a book.
        if (BOOK_FIELDS.some((name) => name in message)) {
          throw unexpected('event_type', message.event_type, 'book or price_change');
        }
        return [];
    }
  }

  #book(message: Fields, atMs: number): FrameEvent[] {
    const marketId = this.#marketIdOf(message);
    const buys = readLevels('bids', message.bids ?? message.buys);
    const sells = readLevels('asks', message.asks ?? message.sells);
    const isYes = this.#outcomeOf(marketId, readId('asset_id', message.asset_id)) === 'yes';
    const [bids, asks] = isYes ? [buys, sells] : [mirrorLevels(sells), mirrorLevels(buys)];
    const tick = message.tick_size ? [tickEvent(marketId, atMs, 'tick_size', message.tick_size)] : [];
    return [...tick, { kind: 'snapshot', atMs, marketId, bids, asks, sampled: false }];
  }

  #addChanges(message: Fields, atMs: number, events: FrameEvent[]): void {
    const marketId = this.#marketIdOf(message);
    for (const entry of readList('price_changes', message.price_changes ?? message.changes ?? [message])) {
      const change = readFields('a price change', entry);
      const outcome = this.#outcomeOf(marketId, readId('asset_id', change.asset_id ?? message.asset_id));
      const side = bookSideOf({ outcome, side: readSide(change.side) });
      const price = mirrorPrice(outcome, readPrice('price', change.price));
      const size = readSize('size', change.size);
      const event: LevelEvent = { kind: 'level', atMs, marketId, side, price, size };
      if (isQuote(price) && !repeats(events.at(-1), event)) events.push(event);
    }
  }

  #trade(message: Fields, atMs: number): FrameEvent[] {
    const marketId = this.#marketIdOf(message);
    const outcome = this.#outcomeOf(marketId, readId('asset_id', message.asset_id));
    const price = mirrorPrice(outcome, readPrice('price', message.price));
    const size = readSize('size', message.size);
    const restingSide = bookSideOf({ outcome, side: readSide(message.side) }) === 'bid' ? 'ask' : 'bid';
    return [{ kind: 'trade', atMs, marketId, price, size, restingSide }];
  }

  #marketIdOf({ market }: Fields): string {
    let marketId = this.#marketIds.get(market);
    if (marketId === undefined) {
      marketId = `polymarket:${readId('market', market)}`;
      this.#marketIds.set(market, marketId);
    }
    return marketId;
  }
}

export interface Announcement {
  readonly marketId: string;
  readonly tokens: Readonly<Record<Outcome, string>>;
  readonly terms: TermsEvent['terms'];
}

/** The `new_market` messages of a frame. They cover the whole exchange, so they are not mapped to events. */
export function announcementsOf(frame: unknown): Announcement[] {
  return messagesOf(frame).flatMap((message) => {
    if (message.event_type !== 'new_market') return [];
    const tokens = readList('assets_ids', message.assets_ids).map((token) => readId('assets_ids', token));
    const [first, second] = tokens;
    if (first === undefined || second === undefined || tokens.length > 2) return [];
    // Where the outcomes are two names, the first is YES.
    const noIsFirst = Array.isArray(message.outcomes) && /^(no|down)$/i.test(String(message.outcomes[0]));
    return {
      marketId: `polymarket:${readId('market', message.market)}`,
      tokens: noIsFirst ? { yes: second, no: first } : { yes: first, no: second },
      terms: {
        title: optionalText(message.question),
        rules: optionalText(message.description),
        eventId: isFields(message.event_message) ? optionalText(message.event_message.slug) : undefined,
      },
    };
  });
}

/** A frame is one message, a list of them, or plain text such as `PONG`. */
function messagesOf(frame: unknown): Fields[] {
  return (Array.isArray(frame) ? frame : [frame]).filter(isFields);
}

function readSide(side: unknown): Side {
  if (side === 'BUY' || side === 'buy') return 'buy';
  if (side === 'SELL' || side === 'sell') return 'sell';
  throw unexpected('side', side, 'BUY or SELL');
}

function tickEvent(marketId: string, atMs: number, name: string, value: unknown): TermsEvent {
  const tick = readPrice(name, value);
  if (!isQuote(tick)) throw unexpected(name, value, 'between 0 and 1');
  return { kind: 'terms', atMs, marketId, terms: { grid: uniformGrid(tick) } };
}

/** Each change is sent once for each token. */
function repeats(previous: FrameEvent | undefined, { marketId, side, price, size }: LevelEvent): boolean {
  if (previous?.kind !== 'level' || previous.marketId !== marketId) return false;
  return previous.side === side && previous.price === price && previous.size === size;
}
