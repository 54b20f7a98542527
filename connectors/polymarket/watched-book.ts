import type { Price } from '#base/money/index.ts';
import { OrderBook, type BookSide, type Depth } from '#markets/book.ts';
import type { BookEvent } from '#markets/events.ts';
import type { Tokens } from './gamma-row.ts';

/** Our copy of a streamed book. The feed has no sequence numbers, so only a comparison shows a lost change. */
export class WatchedBook {
  readonly tokens: Tokens;
  /** When its snapshot was last asked for, and when to ask again if it is still not trusted. */
  askedAtMs = 0;
  askAgainAtMs = Infinity;
  readonly #book = new OrderBook();
  /** The levels changed since a comparison began. Undefined when there is none, or the whole book changed. */
  #changed: Record<BookSide, Set<Price>> | undefined;

  constructor(tokens: Tokens) {
    this.tokens = tokens;
  }

  get fault(): string | undefined {
    return this.#book.fault;
  }

  get isComparable(): boolean {
    return this.#changed !== undefined;
  }

  apply(event: BookEvent): void {
    this.#book.apply(event);
    if (event.kind === 'snapshot' || event.kind === 'gap') this.#changed = undefined;
    else this.#changed?.[event.side].add(event.price);
  }

  beginComparison(): void {
    if (this.fault === undefined) this.#changed = { bid: new Set(), ask: new Set() };
  }

  /** Levels that changed meanwhile are passed over, since either side may have seen the change first. */
  differsFrom({ bids, asks }: Depth): boolean {
    return (['bid', 'ask'] as const).some((side) => {
      const theirs = new Map(side === 'bid' ? bids : asks);
      const prices = [...theirs.keys(), ...this.#book.levels(side).map(([price]) => price)];
      return prices.some(
        (price) =>
          !this.#changed?.[side].has(price) && this.#book.sizeAt(side, price) !== (theirs.get(price) ?? 0),
      );
    });
  }
}
