import { OrderBook } from '#markets/book.ts';
import type { LevelEvent, SnapshotEvent } from '#markets/events.ts';
import type { FeedHealth, VenueListener } from '../../venue/connection.ts';

/** Keeps the followed markets' books coming, by polling or by socket. */
export interface BookSource {
  /** The followed markets may have changed. */
  sync(): void;
  /** Undefined while it has nothing to do. */
  health(): FeedHealth | undefined;
  stop(): Promise<void>;
}

/** The books that can be trusted. It passes on only their events, and a `gap` when one stops being so. */
export class TrustedBooks {
  readonly #books = new Map<string, OrderBook>();
  readonly #listener: VenueListener;

  constructor(listener: VenueListener) {
    this.#listener = listener;
  }

  ids(): string[] {
    return [...this.#books.keys()];
  }

  has(marketId: string): boolean {
    return this.#books.has(marketId);
  }

  /** Gives false when the event has spoiled a book that was trusted. */
  take(event: SnapshotEvent | LevelEvent): boolean {
    const book = event.kind === 'snapshot' ? new OrderBook() : this.#books.get(event.marketId);
    if (!book) return true;
    book.apply(event);
    const isCrossed = book.bid !== undefined && book.ask !== undefined && book.bid >= book.ask;
    const fault = book.fault ?? (isCrossed ? 'the book is crossed' : undefined);
    if (fault) return this.distrust([event.marketId], fault).length === 0;
    this.#books.set(event.marketId, book);
    this.#listener.onMarketEvents([event]);
    return true;
  }

  /** Gives those that were trusted until now. */
  distrust(marketIds: readonly string[], reason: string): string[] {
    const lost = marketIds.filter((marketId) => this.#books.delete(marketId));
    const atMs = Date.now();
    if (lost.length > 0) {
      this.#listener.onMarketEvents(lost.map((marketId) => ({ kind: 'gap', atMs, marketId, reason })));
    }
    return lost;
  }

  /** For a settled market, of which nothing more is said. */
  forget(marketId: string): void {
    this.#books.delete(marketId);
  }
}
