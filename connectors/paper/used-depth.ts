import type { Price, Size } from '#base/money/index.ts';
import type { BookSide, OrderBook } from '#markets/book.ts';

/** Samples do not show a level being emptied and filled again, so after this long it is assumed that it was. */
const SAMPLED_REFILL_MS = 60_000;

interface Used {
  size: Size;
  readonly atMs: number;
}

/** The contracts that paper orders took from one book, which the real book goes on showing. */
export class UsedDepth {
  readonly #levels: Readonly<Record<BookSide, Map<Price, Used>>> = { bid: new Map(), ask: new Map() };

  get isEmpty(): boolean {
    return this.#levels.bid.size + this.#levels.ask.size === 0;
  }

  at(side: BookSide, price: Price): Size {
    return this.#levels[side].get(price)?.size ?? 0;
  }

  take(side: BookSide, price: Price, size: Size, atMs: number): void {
    this.#levels[side].set(price, { size: this.at(side, price) + size, atMs });
  }

  /** What we took stays gone until the level shrinks below it, so only newly added contracts can be taken. */
  follow(book: OrderBook, atMs: number): void {
    if (book.fault !== undefined) return;
    for (const side of ['bid', 'ask'] as const) {
      for (const [price, used] of this.#levels[side]) {
        used.size = Math.min(used.size, book.sizeAt(side, price));
        const refilled = book.sampled && atMs - used.atMs >= SAMPLED_REFILL_MS;
        if (used.size === 0 || refilled) this.#levels[side].delete(price);
      }
    }
  }
}
