import { CENT, ONE, type Price, type Size } from '#base/money/index.ts';
import type { BookSide, Level } from '#markets/book.ts';
import type { LevelEvent, MarketEvent, SnapshotEvent } from '#markets/events.ts';
import type { Random } from './random.ts';

const LEVELS = 8;
const TRADE_CHANCE = 0.3;

/** The crowd in one market: a book one cent wide, which it shifts, restocks and trades against. */
export class OrderFlow {
  readonly #marketId: string;
  readonly #random: Random;
  readonly #sizes = new Map<Price, Size>();
  #bid: Price;

  constructor(marketId: string, bid: Price, random: Random) {
    this.#marketId = marketId;
    this.#bid = bid;
    this.#random = random;
  }

  open(atMs: number): SnapshotEvent {
    const levelsOf = (side: BookSide): Level[] =>
      Array.from({ length: LEVELS }, (_, rank) => {
        const { price, size } = this.#restock(atMs, side, rank);
        return [price, size];
      });
    const [bids, asks] = [levelsOf('bid'), levelsOf('ask')];
    return { kind: 'snapshot', atMs, marketId: this.#marketId, bids, asks, sampled: false };
  }

  /** Moves the price by a cent. One side retreats before the other advances, so the book never crosses. */
  shift(atMs: number, up: boolean): MarketEvent[] {
    const [advancing, retreating] = up ? (['bid', 'ask'] as const) : (['ask', 'bid'] as const);
    const emptied = [this.#set(atMs, retreating, 0, 0), this.#set(atMs, advancing, LEVELS - 1, 0)];
    this.#bid += up ? CENT : -CENT;
    return [...emptied, this.#restock(atMs, advancing, 0), this.#restock(atMs, retreating, LEVELS - 1)];
  }

  /** A trade or a change of size, which leaves the price alone. An excited crowd trades more, and larger. */
  tick(atMs: number, excited: boolean): MarketEvent[] {
    const random = this.#random;
    const side = random.chance(0.5) ? 'bid' : 'ask';
    if (!excited && !random.chance(TRADE_CHANCE)) return [this.#restock(atMs, side, random.between(0, 3))];

    const price = this.#priceAt(side, 0);
    const size = (excited ? random.between(100, 300) : random.between(5, 90)) * ONE;
    const left = this.#sizes.get(price)! - size;
    return [
      { kind: 'trade', atMs, marketId: this.#marketId, price, size, restingSide: side },
      left < 700 * ONE ? this.#restock(atMs, side, 0) : this.#set(atMs, side, 0, left),
    ];
  }

  #priceAt(side: BookSide, rank: number): Price {
    return side === 'bid' ? this.#bid - rank * CENT : this.#bid + (rank + 1) * CENT;
  }

  #restock(atMs: number, side: BookSide, rank: number): LevelEvent {
    return this.#set(atMs, side, rank, this.#random.between(800 + 150 * rank, 2_000 + 600 * rank) * ONE);
  }

  #set(atMs: number, side: BookSide, rank: number, size: Size): LevelEvent {
    const price = this.#priceAt(side, rank);
    this.#sizes.set(price, size);
    return { kind: 'level', atMs, marketId: this.#marketId, side, price, size };
  }
}
