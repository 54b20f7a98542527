import { randomUUID } from 'node:crypto';
import { HOUSE, type Match, opposite } from '../../common/book.ts';
import { times } from '../../common/decimal.ts';
import { addCash } from './cash.ts';
import type { Exchange } from './exchange.ts';
import { chargeFor } from './fees.ts';
import { afterBuying, positionOf, pricePaid, storePosition } from './positions.ts';
import type { Listing, Order, User } from './state.ts';

export function orderOf(user: User, id: string): Order {
  const order = user.orders.findLast((each) => each.id === id);
  if (!order) throw new Error(`order ${id} is in the book but not in its account`);
  return order;
}

export function storeOrder(exchange: Exchange, user: User, changed: Order): Order {
  const order = { ...changed, updatedAtMs: Date.now() };
  exchange.update(user, {
    orders: user.orders.with(
      user.orders.findLastIndex(({ id }) => id === order.id),
      order,
    ),
  });
  return order;
}

/** Books matches that the book has already applied. Without a `taker`, the house took. */
export function bookMatches(
  exchange: Exchange,
  listing: Listing,
  matches: readonly Match[],
  taker?: { user: User; orderId: string },
): void {
  for (const match of matches) {
    const { maker, size } = match;
    const id = randomUUID();
    if (taker) bookFill(exchange, listing, match, { ...taker, id, isTaker: true });
    if (maker.owner !== HOUSE) {
      const user = exchange.user(maker.owner);
      const order = bookFill(exchange, listing, match, { user, orderId: maker.id, id, isTaker: false });
      exchange.announce({ kind: 'order', listing, user, order });
    }
    exchange.printTrade(listing, { id, takerSide: opposite(maker.side), price: maker.price, count: size });
  }
}

function bookFill(
  exchange: Exchange,
  listing: Listing,
  { maker, size: count }: Match,
  { user, orderId, id, isTaker }: { user: User; orderId: string; id: string; isTaker: boolean },
): Order {
  const before = orderOf(user, orderId);
  const { side, ticker, subaccount, shard } = before;
  const price = pricePaid(side, maker.price);
  const cost = times(count, price, 'up');
  const terms = listing.eventFees ?? listing.seriesFees;
  const { fee, roundingOwed } = chargeFor(terms, { count, price, isTaker }, before.roundingOwed);
  const { position, closed } = afterBuying(positionOf(user, subaccount, listing), {
    side,
    count,
    price,
    fee,
  });
  const role = isTaker ? 'taker' : 'maker';
  const filled = before.filled + count;
  const order = storeOrder(exchange, user, {
    ...before,
    filled,
    roundingOwed,
    status: filled === before.count ? 'executed' : 'resting',
    [role]: { cost: before[role].cost + cost, fees: before[role].fees + fee },
  });
  const row = { serial: exchange.nextSerial(), ticker, subaccount, shard, atMs: Date.now() };
  const fill = {
    ...row,
    id,
    orderId,
    side,
    price: maker.price,
    count,
    fee,
    isTaker,
    reducesPosition: closed > 0n,
  };
  addCash(exchange, user, order, closed - cost - fee);
  storePosition(exchange, user, position);
  exchange.update(user, { fills: [...user.fills, fill] });
  exchange.announce({ kind: 'fill', listing, user, order, fill, position });
  exchange.announce({ kind: 'position', listing, user, position });
  return order;
}
