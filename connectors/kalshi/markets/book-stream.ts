import type { Log } from '#base/log.ts';
import { isFields, type Fields } from '../../frames/fields.ts';
import type { FrameEvent } from '../../frames/mapper.ts';
import type { FeedHealth, VenueListener } from '../../venue/connection.ts';
import { SIGNATURE_WINDOW_MS, type KalshiClient } from '../api/client.ts';
import { idOf, tickerOf } from '../api/fields.ts';
import { KalshiSocket, type Subscriber } from '../api/socket.ts';
import { KalshiFrameMapper } from '../socket-frames.ts';
import type { BookSource, TrustedBooks } from './books.ts';
import type { Followed } from './followed.ts';

const LATENESS_MS_MAX = 5_000;
const BOOKS = 'orderbook_delta';
const BOOKLESS_TYPES: readonly unknown[] = ['trade', 'market_lifecycle_v2'];

export interface StreamParts {
  readonly client: KalshiClient;
  readonly followed: Followed;
  readonly books: TrustedBooks;
  readonly listener: VenueListener;
  /** Something has happened that only REST tells in full. */
  onStale(what: 'markets' | 'fees'): void;
}

/** Books, trades and changes of status by socket. A book that cannot be trusted is asked for again. */
export class BookStream implements BookSource, Subscriber {
  readonly #parts: StreamParts;
  readonly #log: Log;
  #socket: KalshiSocket | undefined;
  #closing: Promise<unknown> = Promise.resolve();
  #reminder: NodeJS.Timeout | undefined;
  #mapper = new KalshiFrameMapper({ useYesPrice: true });
  #subscribed = new Set<string>();
  /** The least delay seen stands for the difference between the two clocks. */
  #leastDelayMs = SIGNATURE_WINDOW_MS;

  constructor(parts: StreamParts) {
    this.#parts = parts;
    this.#log = parts.listener.log;
  }

  sync(): void {
    const { client } = this.#parts;
    const wanted = this.#wanted();
    // A subscription that names no market would be to all of them.
    if (wanted.size === 0) return void this.stop();
    this.#socket ??= new KalshiSocket(client, this.#log, this);
    this.#reminder ??= setInterval(() => this.#askForMissing(), client.pace.answerMsMax);
    if (this.#socket.health.state !== 'streaming') return;
    for (const channel of [BOOKS, 'trade']) {
      this.#socket.update(channel, 'add_markets', [...wanted.difference(this.#subscribed)]);
      this.#socket.update(channel, 'delete_markets', [...this.#subscribed.difference(wanted)]);
    }
    this.#subscribed = wanted;
  }

  health(): FeedHealth | undefined {
    return this.#socket?.health;
  }

  async stop(): Promise<void> {
    clearInterval(this.#reminder);
    if (this.#socket) this.#closing = Promise.all([this.#closing, this.#socket.close()]);
    this.#socket = this.#reminder = undefined;
    await this.#closing;
  }

  subscriptions(): { channels: string[]; market_tickers?: string[]; use_yes_price?: true }[] {
    this.#mapper = new KalshiFrameMapper({ useYesPrice: true });
    this.#leastDelayMs = SIGNATURE_WINDOW_MS;
    this.#subscribed = this.#wanted();
    if (this.#subscribed.size === 0) return [];
    return [
      { channels: [BOOKS, 'trade'], market_tickers: [...this.#subscribed], use_yes_price: true },
      { channels: ['market_lifecycle_v2'] },
    ];
  }

  onSubscribed(): void {
    this.sync();
    this.#parts.onStale('markets');
  }

  onFrame(frame: Fields): void {
    const atMs = Date.now();
    const msg = isFields(frame.msg) ? frame.msg : {};
    if (frame.type === BOOKS && this.#isLate(msg, atMs)) {
      return this.#socket?.reconnect(`book messages are over ${LATENESS_MS_MAX} ms late`);
    }
    this.#noticeStale(frame.type, msg);
    const events = this.#mapper.map(frame, atMs);
    const gap = events.find((event) => event.kind === 'gap');
    if (gap) this.#resync(this.#parts.books.ids(), gap.reason);
    for (const event of events) if (this.#parts.followed.marketOf(event.marketId)) this.#take(event);
  }

  /** The frame may have hidden a gap as well, so every book is in doubt. */
  onUnreadable(frame: Fields | undefined, reason: string): void {
    if (BOOKLESS_TYPES.includes(frame?.type)) return;
    this.#resync(this.#parts.books.ids(), `a message could not be read: ${reason}`);
  }

  onLost(reason: string): void {
    this.#parts.books.distrust(this.#parts.books.ids(), `the socket was lost: ${reason}`);
  }

  #wanted(): Set<string> {
    return new Set(this.#parts.followed.markets().map(({ id }) => tickerOf(id)));
  }

  #isLate({ ts_ms }: Fields, atMs: number): boolean {
    if (typeof ts_ms !== 'number') return false;
    this.#leastDelayMs = Math.min(this.#leastDelayMs, atMs - ts_ms);
    return atMs - ts_ms - this.#leastDelayMs > LATENESS_MS_MAX;
  }

  #noticeStale(type: unknown, msg: Fields): void {
    const { followed } = this.#parts;
    if (type === 'market_lifecycle_v2' && followed.marketOf(idOf(String(msg.market_ticker)))) {
      this.#parts.onStale('markets');
    } else if (type === 'event_fee_update') {
      const eventId = idOf(String(msg.event_ticker));
      if (followed.markets().some((market) => market.eventId === eventId)) this.#parts.onStale('fees');
    }
  }

  #take(event: FrameEvent): void {
    const { books, followed, listener } = this.#parts;
    const { marketId } = event;
    if (event.kind === 'trade') listener.onMarketEvents([event]);
    else if (event.kind === 'terms') followed.noteStreamed(marketId, undefined, event.terms);
    else if (event.kind === 'status') followed.noteStreamed(marketId, event.status);
    // An amendment of the result may have been missed, so the payout is taken from REST alone.
    else if (event.kind === 'settled') followed.noteStreamed(marketId, 'closed');
    else if (event.kind !== 'gap' && !books.take(event)) this.#ask([marketId]);
  }

  #resync(marketIds: readonly string[], reason: string): void {
    this.#ask(this.#parts.books.distrust(marketIds, reason));
  }

  #askForMissing(): void {
    const { books, followed } = this.#parts;
    this.#ask([...this.#subscribed].map(idOf).filter((id) => followed.isOpen(id) && !books.has(id)));
  }

  #ask(marketIds: readonly string[]): void {
    this.#socket?.update(BOOKS, 'get_snapshot', marketIds.map(tickerOf));
  }
}
