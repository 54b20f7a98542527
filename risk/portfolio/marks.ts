import { CENT, ONE, type Price, type Size } from '#base/money/index.ts';
import type { Listing } from '#markets/board.ts';
import type { BookSide, OrderBook } from '#markets/book.ts';
import type { Position } from './position.ts';

/** Between prices further apart than this, the book says little about what a contract is worth. */
const TIGHT_SPREAD_MAX: Price = 10 * CENT;
const FIRM_LEVELS_MAX = 10;

/** The price of the middle contract, among the first `size` that are quoted on a side. */
function firmPrice(book: OrderBook, side: BookSide, size: Size): Price | undefined {
  const best = book[side];
  if (best === undefined || 2 * book.sizeAt(side, best) > size) return best;
  const levels = book.levels(side, FIRM_LEVELS_MAX);
  const counted = Math.min(
    size,
    levels.reduce((sum, [, atLevel]) => sum + atLevel, 0),
  );
  let quoted = 0;
  return levels.find(([, atLevel]) => 2 * (quoted += atLevel) > counted)?.[0];
}

/**
 * In a tight book, the firm bid: what a sale would bring. In a wide one the last mark stands unless a firm
 * offer is below it, so that one stray quote is neither a loss nor a new peak.
 */
export function markOf({ status, book }: Listing, position: Position): Pick<Position, 'mark' | 'markStale'> {
  const kept = { mark: position.mark, markStale: true };
  if (status !== 'open' || (book.bid ?? 0) > (book.ask ?? ONE)) return kept;
  const { size } = position;
  const [yesBid, yesAsk] = [firmPrice(book, 'bid', size) ?? 0, firmPrice(book, 'ask', size) ?? ONE];
  const [bid, ask] = position.outcome === 'yes' ? [yesBid, yesAsk] : [ONE - yesAsk, ONE - yesBid];
  if (ask - bid <= TIGHT_SPREAD_MAX) return { mark: bid, markStale: false };
  return { ...kept, mark: Math.min(ask, position.mark) };
}
