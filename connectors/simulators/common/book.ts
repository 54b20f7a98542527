import { least, type Micros } from './decimal.ts';

/** In YES terms: buying NO at p is an ask at 1 - p, and selling NO at p is a bid at 1 - p. */
export type BookSide = 'bid' | 'ask';

export interface RestingOrder {
  readonly id: string;
  /** An account, or HOUSE. */
  readonly owner: string;
  readonly side: BookSide;
  readonly price: Micros;
  remaining: Micros;
}

/** Each side best first, then oldest first. Plain data, so that it goes into the state file as it is. */
export type Book = Record<BookSide, RestingOrder[]>;

export type Level = readonly [price: Micros, size: Micros];

/** Best first. */
export interface Depth {
  readonly bids: readonly Level[];
  readonly asks: readonly Level[];
}

/** A match is at the maker's price. */
export interface Match {
  readonly maker: RestingOrder;
  readonly size: Micros;
}

export interface LevelChange {
  readonly side: BookSide;
  readonly price: Micros;
  readonly before: Micros;
  readonly after: Micros;
}

/** The market maker and the public: everyone who is not an account. */
export const HOUSE = 'house';

export function emptyBook(): Book {
  return { bid: [], ask: [] };
}

export function opposite(side: BookSide): BookSide {
  return side === 'bid' ? 'ask' : 'bid';
}

function isBetter(side: BookSide, price: Micros, than: Micros): boolean {
  return side === 'bid' ? price > than : price < than;
}

export function rest(book: Book, order: RestingOrder): void {
  const queue = book[order.side];
  const place = queue.findIndex(({ price }) => isBetter(order.side, order.price, price));
  queue.splice(place < 0 ? queue.length : place, 0, order);
}

export function removeOrders(book: Book, isDoomed: (order: RestingOrder) => boolean): void {
  book.bid = book.bid.filter((order) => !isDoomed(order));
  book.ask = book.ask.filter((order) => !isDoomed(order));
}

/** The orders that a taker on `side` could meet within its limit, in the order it would meet them. */
export function crossedBy(book: Book, side: BookSide, limit: Micros): RestingOrder[] {
  return book[opposite(side)].filter(({ price }) => !isBetter(side, price, limit));
}

/** Changes nothing, so that fill-or-kill and post-only orders can be judged first. */
export function planMatches(book: Book, side: BookSide, limit: Micros, size: Micros): Match[] {
  const matches: Match[] = [];
  let wanted = size;
  for (const maker of crossedBy(book, side, limit)) {
    if (wanted === 0n) break;
    const taken = least(wanted, maker.remaining);
    matches.push({ maker, size: taken });
    wanted -= taken;
  }
  return matches;
}

export function applyMatches(book: Book, matches: readonly Match[]): void {
  for (const { maker, size } of matches) maker.remaining -= size;
  removeOrders(book, ({ remaining }) => remaining === 0n);
}

/**
 * Replaces the house's orders. A quote that crosses an account's order trades with it first: the matches
 * come back already applied to the book, for the venue to record with the house as taker.
 */
export function quoteHouse(book: Book, { bids, asks }: Depth): Match[] {
  removeOrders(book, ({ owner }) => owner === HOUSE);
  const matches: Match[] = [];
  const quotes: RestingOrder[] = [];
  for (const side of ['bid', 'ask'] as const) {
    for (const [price, size] of side === 'bid' ? bids : asks) {
      const met = planMatches(book, side, price, size);
      applyMatches(book, met);
      matches.push(...met);
      const remaining = met.reduce((left, match) => left - match.size, size);
      if (remaining > 0n)
        quotes.push({ id: `${HOUSE}:${side}:${price}`, owner: HOUSE, side, price, remaining });
    }
  }
  for (const quote of quotes) rest(book, quote);
  return matches;
}

export function depthOf(book: Book): Depth {
  const levels = (queue: readonly RestingOrder[]): Level[] => {
    const sizes = new Map<Micros, Micros>();
    for (const { price, remaining } of queue) sizes.set(price, (sizes.get(price) ?? 0n) + remaining);
    return [...sizes];
  };
  return { bids: levels(book.bid), asks: levels(book.ask) };
}

/** Levels that shrank come first, so that a reader who applies them one by one never sees a crossed book. */
export function changesBetween(earlier: Depth, later: Depth): LevelChange[] {
  const changes = (side: BookSide, from: readonly Level[], to: readonly Level[]): LevelChange[] => {
    const [before, after] = [new Map(from), new Map(to)];
    return [...new Set([...before.keys(), ...after.keys()])]
      .map((price) => ({ side, price, before: before.get(price) ?? 0n, after: after.get(price) ?? 0n }))
      .filter((change) => change.before !== change.after);
  };
  return [...changes('bid', earlier.bids, later.bids), ...changes('ask', earlier.asks, later.asks)].toSorted(
    (a, b) => Number(a.after > a.before) - Number(b.after > b.before),
  );
}
