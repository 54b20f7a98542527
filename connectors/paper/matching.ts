import type { Price, Size } from '#base/money/index.ts';
import type { Listing } from '#markets/board.ts';
import type { Level, OrderBook } from '#markets/book.ts';
import type { TradeEvent } from '#markets/events.ts';
import type { Liquidity } from '#markets/fees.ts';
import { rests, type OrderReport } from '#markets/order.ts';
import type { PaperOrder } from './order.ts';
import type { UsedDepth } from './used-depth.ts';

/** One market at one moment. */
export interface Moment {
  readonly listing: Listing;
  readonly used: UsedDepth;
  readonly atMs: number;
}

/** Why nothing can trade now, if so. */
export function obstacleIn({ status, book: { fault, bid, ask } }: Listing): string | undefined {
  if (status !== 'open') return `the market is ${status}`;
  if (fault !== undefined) return `the order book is unknown: ${fault}`;
  return bid !== undefined && ask !== undefined && bid > ask ? 'the order book is crossed' : undefined;
}

export function crosses(order: PaperOrder, book: OrderBook): boolean {
  const best = book[order.opposingSide];
  return best !== undefined && order.reachPast(best) >= 0;
}

export const WOULD_TAKE = 'a post-only order would have traded at once';

/** An order's first meeting with the book: it takes what its type allows, then rests or ends. */
export function meetBook(order: PaperOrder, moment: Moment): OrderReport[] {
  const { listing, atMs } = moment;
  const { type } = order.terms;
  const obstacle = obstacleIn(listing);
  if (obstacle !== undefined) return rests(type) ? [] : [order.end('cancelled', atMs, obstacle)];
  if (type === 'post-only' && crosses(order, listing.book)) return [order.refuse(atMs, WOULD_TAKE)];

  const levels = levelsFor(order, moment);
  if (type === 'fok' && levels.reduce((sum, [, size]) => sum + size, 0) < order.remaining) {
    return [order.end('cancelled', atMs, 'the book could not fill all of it')];
  }
  const reports = take(order, levels, 'taker', moment);
  if (order.remaining === 0) return reports;
  if (!rests(type))
    return [...reports, order.end('cancelled', atMs, 'nothing more was offered at its price')];
  order.stage = 'resting';
  order.queueAhead = listing.book.sizeAt(order.bookSide, order.yesPrice);
  return reports;
}

/** Fills resting orders that the other side of the book has reached. */
export function matchQuotes(resting: readonly PaperOrder[], moment: Moment): OrderReport[] {
  const { book } = moment.listing;
  const reached = resting.filter((order) => {
    // In a locked book, real orders at our price are ahead of ours and have not traded either.
    const rival = book[order.bookSide];
    return crosses(order, book) && (rival === undefined || order.reachPast(rival) > 0);
  });
  return inPriority(reached).flatMap((order) => take(order, levelsFor(order, moment), 'maker', moment));
}

/**
 * Shares out a real trade among the resting orders that it would have met. Only trades shorten a queue: a feed
 * may shrink a level before it reports the trade that did so, and counting both would fill an order too early.
 */
export function matchTrade(resting: readonly PaperOrder[], trade: TradeEvent, moment: Moment): OrderReport[] {
  const { market, book } = moment.listing;
  const met = resting.filter((order) =>
    trade.restingSide
      ? trade.restingSide === order.bookSide && order.reachPast(trade.price) >= 0
      : order.reachPast(trade.price) > 0 && !crosses(order, book),
  );
  const reports: OrderReport[] = [];
  let left = trade.size;
  for (const order of inPriority(met)) {
    const ahead = order.yesPrice === trade.price ? order.queueAhead : 0;
    order.queueAhead = Math.max(0, ahead - left);
    const size = Math.min(order.remaining, wholeSteps(left - ahead, market.sizeStep));
    if (size === 0) continue;
    left -= size;
    reports.push(order.fill(moment.atMs, order.yesPrice, size, 'maker', market.fees));
  }
  return reports;
}

/** What the order could take from each level, best first. */
function levelsFor(order: PaperOrder, { listing: { book, market }, used }: Moment): Level[] {
  const levels: Level[] = [];
  let wanted = order.remaining;
  for (const [price, shown] of book.levels(order.opposingSide)) {
    if (wanted === 0 || order.reachPast(price) < 0) break;
    const size = Math.min(wanted, wholeSteps(shown - used.at(order.opposingSide, price), market.sizeStep));
    if (size > 0) levels.push([price, size]);
    wanted -= size;
  }
  return levels;
}

function take(
  order: PaperOrder,
  levels: readonly Level[],
  liquidity: Liquidity,
  moment: Moment,
): OrderReport[] {
  const { listing, used, atMs } = moment;
  return levels.map(([price, size]) => {
    used.take(order.opposingSide, price, size, atMs);
    // A resting order trades at its own price, however far the market has moved through it.
    return order.fill(
      atMs,
      liquidity === 'maker' ? order.yesPrice : price,
      size,
      liquidity,
      listing.market.fees,
    );
  });
}

/** Best price first, and then oldest. */
function inPriority(orders: readonly PaperOrder[]): PaperOrder[] {
  const keenness = (order: PaperOrder): Price => order.reachPast(0);
  return orders.toSorted((a, b) => keenness(b) - keenness(a));
}

function wholeSteps(size: Size, step: Size): Size {
  return size > 0 ? size - (size % step) : 0;
}
