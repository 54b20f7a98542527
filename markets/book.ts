import type { Price, Size } from '#base/money/index.ts';
import type { BookEvent } from './events.ts';

export type BookSide = 'bid' | 'ask';
export type Level = readonly [price: Price, size: Size];

/** A book at one moment, in YES terms, best price first. */
export interface Depth {
  readonly bids: readonly Level[];
  readonly asks: readonly Level[];
}

/** One side of a book, sorted with its best price last, where nearly all changes happen. */
class Ladder {
  readonly #direction: 1 | -1;
  #prices: Price[] = [];
  #sizes: Size[] = [];

  constructor(side: BookSide) {
    this.#direction = side === 'bid' ? 1 : -1;
  }

  get best(): Price | undefined {
    return this.#prices.at(-1);
  }

  sizeAt(price: Price): Size {
    const index = this.#indexFor(price);
    return this.#prices[index] === price ? this.#sizes[index]! : 0;
  }

  /** False when that would take the level below zero. */
  add(price: Price, change: Size): boolean {
    const index = this.#indexFor(price);
    const size =
      index < this.#prices.length && this.#prices[index] === price ? this.#sizes[index]! + change : change;
    if (size >= 0) this.set(price, size, index);
    return size >= 0;
  }

  set(price: Price, size: Size, index = this.#indexFor(price)): void {
    if (this.#prices[index] !== price) {
      if (size === 0) return;
      this.#prices.splice(index, 0, price);
      this.#sizes.splice(index, 0, size);
    } else if (size === 0) {
      this.#prices.splice(index, 1);
      this.#sizes.splice(index, 1);
    } else {
      this.#sizes[index] = size;
    }
  }

  replace(levels: readonly Level[]): void {
    this.#prices = [];
    this.#sizes = [];
    for (const [price, size] of levels) this.set(price, size);
  }

  levels(countMax: number): Level[] {
    const levels: Level[] = [];
    for (let index = this.#prices.length - 1; index >= 0 && levels.length < countMax; index--) {
      levels.push([this.#prices[index]!, this.#sizes[index]!]);
    }
    return levels;
  }

  sizeUpTo(enough: Size): Size {
    let size = 0;
    for (let index = this.#sizes.length - 1; index >= 0 && size < enough; index--)
      size += this.#sizes[index]!;
    return size;
  }

  #indexFor(price: Price): number {
    let low = 0;
    let high = this.#prices.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#prices[middle]! - price) * this.#direction < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** A market's full book, in YES terms. While it cannot be trusted it is empty, so it is never wrong. */
export class OrderBook {
  readonly #ladders: Readonly<Record<BookSide, Ladder>> = { bid: new Ladder('bid'), ask: new Ladder('ask') };
  #fault: string | undefined = 'no opening snapshot has arrived';
  #sampled = false;

  /** Why the book is unknown, or undefined when it is sound. */
  get fault(): string | undefined {
    return this.#fault;
  }

  get sampled(): boolean {
    return this.#sampled;
  }

  get bid(): Price | undefined {
    return this.#ladders.bid.best;
  }

  get ask(): Price | undefined {
    return this.#ladders.ask.best;
  }

  sizeAt(side: BookSide, price: Price): Size {
    return this.#ladders[side].sizeAt(price);
  }

  levels(side: BookSide, countMax = Infinity): Level[] {
    return this.#ladders[side].levels(countMax);
  }

  /** All that is quoted on a side, counted from its best price and no further than is `enough`. */
  sizeUpTo(side: BookSide, enough: Size): Size {
    return this.#ladders[side].sizeUpTo(enough);
  }

  depth(levelsMax = Infinity): Depth {
    return { bids: this.levels('bid', levelsMax), asks: this.levels('ask', levelsMax) };
  }

  apply(event: BookEvent): void {
    if (event.kind === 'snapshot') {
      this.#replace(event, undefined);
      this.#sampled = event.sampled;
    } else if (event.kind === 'gap') {
      this.#replace(EMPTY_DEPTH, event.reason);
    } else if (this.#fault === undefined) {
      const ladder = event.side === 'bid' ? this.#ladders.bid : this.#ladders.ask;
      if (event.kind === 'level' && event.size >= 0) ladder.set(event.price, event.size);
      else if (event.kind === 'level' || !ladder.add(event.price, event.size)) {
        this.#replace(EMPTY_DEPTH, 'a change took a level below zero, so messages are missing');
      }
    }
  }

  #replace({ bids, asks }: Depth, fault: string | undefined): void {
    this.#ladders.bid.replace(bids);
    this.#ladders.ask.replace(asks);
    this.#fault = fault;
  }
}

export const EMPTY_DEPTH: Depth = { bids: [], asks: [] };

/** Halfway between the best prices, rounded down. A one-sided or crossed book has none. */
export function midOf(bid: Price | undefined, ask: Price | undefined): Price | undefined {
  return bid === undefined || ask === undefined || bid > ask ? undefined : Math.floor((bid + ask) / 2);
}
