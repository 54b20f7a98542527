import { messageOf } from '#base/errors.ts';
import type { Log } from '#base/log.ts';
import { repeat, type Repeating } from '#base/repeat.ts';
import type { Depth } from '#markets/book.ts';
import {
  mirrorLevels,
  readFields,
  readLevels,
  readList,
  Unreadable,
  type Fields,
} from '../../frames/fields.ts';
import type { FeedHealth } from '../../venue/connection.ts';
import type { KalshiClient } from '../api/client.ts';
import { ignoring } from '../api/errors.ts';
import { batchesOf, idOf, tickerOf } from '../api/fields.ts';
import type { BookSource, TrustedBooks } from './books.ts';
import type { Followed } from './followed.ts';

const BOOKS_PER_CALL = 100;

/** Both lists are bids, each in its own outcome's price. The result has its best prices first. */
export function readBook({ orderbook_fp }: Fields): Depth {
  const book = readFields('orderbook_fp', orderbook_fp);
  const names = Object.keys(book);
  if (names.length > 0 && !names.includes('yes_dollars') && !names.includes('no_dollars')) {
    throw new Unreadable('orderbook_fp has neither yes_dollars nor no_dollars');
  }
  return {
    bids: readLevels('yes_dollars', book.yes_dollars ?? []).sort((a, b) => b[0] - a[0]),
    asks: mirrorLevels(readLevels('no_dollars', book.no_dollars ?? [])).sort((a, b) => a[0] - b[0]),
  };
}

/**
 * Samples books by REST, since the socket needs a key. It gives no trades: they would come late, and could
 * fill a paper order that was placed after them.
 */
export class BookPoller implements BookSource {
  readonly #client: KalshiClient;
  readonly #followed: Followed;
  readonly #books: TrustedBooks;
  readonly #log: Log;
  #polling: Repeating | undefined;
  #health: FeedHealth = { state: 'polling' };
  /** Kalshi's documents disagree on whether the route for several books needs a key. */
  #takesBatches = true;

  constructor(client: KalshiClient, followed: Followed, books: TrustedBooks, log: Log) {
    this.#client = client;
    this.#followed = followed;
    this.#books = books;
    this.#log = log;
  }

  sync(): void {
    if (this.#followed.markets().length === 0) return;
    this.#polling ??= repeat(this.#log, "Polling Kalshi's books", this.#client.pace.bookPollMs, () =>
      this.#poll(),
    );
  }

  health(): FeedHealth {
    return this.#health;
  }

  async stop(): Promise<void> {
    await this.#polling?.stop();
  }

  async #poll(): Promise<void> {
    const marketIds = this.#followed.markets().map(({ id }) => id);
    try {
      if (this.#client.blocked) return void this.#books.distrust(marketIds, this.#client.blocked);
      for (const batch of batchesOf(marketIds, BOOKS_PER_CALL)) {
        if (this.#takesBatches) await this.#sampleTogether(batch);
        if (!this.#takesBatches) for (const marketId of batch) await this.#sampleAlone(marketId);
      }
      this.#health = { state: 'polling' };
    } catch (error) {
      this.#health = { state: 'down', detail: messageOf(error) };
      this.#books.distrust(marketIds, messageOf(error));
      throw error;
    }
  }

  async #sampleTogether(marketIds: readonly string[]): Promise<void> {
    const rows = await this.#client
      .get('/markets/orderbooks', { tickers: marketIds.map(tickerOf) }, (body) =>
        readList('orderbooks', body.orderbooks).map((row) => readFields('a book', row)),
      )
      .catch(ignoring('unauthenticated'));
    this.#takesBatches = rows !== undefined;
    if (!rows) return;
    const byId = new Map(rows.map((row) => [idOf(String(row.ticker)), row]));
    for (const marketId of marketIds) this.#take(marketId, byId.get(marketId) ?? {});
  }

  async #sampleAlone(marketId: string): Promise<void> {
    const path = `/markets/${encodeURIComponent(tickerOf(marketId))}/orderbook`;
    this.#take(
      marketId,
      (await this.#client.get(path, {}, (body) => body).catch(ignoring('not_found'))) ?? {},
    );
  }

  #take(marketId: string, row: Fields): void {
    if (!this.#followed.marketOf(marketId)) return;
    try {
      this.#books.take({ kind: 'snapshot', atMs: Date.now(), marketId, ...readBook(row), sampled: true });
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      if (this.#followed.isOpen(marketId))
        this.#log.warn({ marketId }, `A Kalshi book was skipped: ${error.message}`);
      this.#books.distrust([marketId], error.message);
    }
  }
}
