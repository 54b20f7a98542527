import type { BookSide } from '../../common/book.ts';
import { absolute, least, type Micros, PENNY, roundTo, times, UNIT } from '../../common/decimal.ts';
import { addCash } from './cash.ts';
import type { Exchange } from './exchange.ts';
import type { Listing, Position, User } from './state.ts';

/** A bid buys YES at the book's price, and an ask buys NO at the rest of a dollar. */
export function pricePaid(side: BookSide, yesPrice: Micros): Micros {
  return side === 'bid' ? yesPrice : UNIT - yesPrice;
}

/** How many contracts bought on `side` would only close what is held. */
export function closable(net: Micros, side: BookSide): Micros {
  return (side === 'bid' ? net < 0n : net > 0n) ? absolute(net) : 0n;
}

export function positionOf(user: User, subaccount: number, listing: Listing): Position {
  const ticker = listing.script.key;
  const nothing = { count: 0n, cost: 0n };
  return (
    user.positions.find((row) => row.ticker === ticker && row.subaccount === subaccount) ?? {
      serial: listing.serial,
      ticker,
      subaccount,
      shard: listing.shard,
      atMs: 0,
      net: 0n,
      exposure: 0n,
      realized: 0n,
      fees: 0n,
      bought: { bid: nothing, ask: nothing },
      settled: false,
    }
  );
}

export function storePosition(exchange: Exchange, user: User, position: Position): void {
  const others = user.positions.filter(
    (row) => row.ticker !== position.ticker || row.subaccount !== position.subaccount,
  );
  exchange.update(user, { positions: [...others, { ...position, atMs: Date.now() }] });
}

/** YES and NO net at once: each of the `closed` pairs frees a dollar. */
export function afterBuying(
  held: Position,
  { side, count, price, fee }: { side: BookSide; count: Micros; price: Micros; fee: Micros },
): { position: Position; closed: Micros } {
  const closed = least(count, closable(held.net, side));
  const basis = closed === 0n ? 0n : (held.exposure * closed) / absolute(held.net);
  const before = held.bought[side];
  const position = {
    ...held,
    net: held.net + (side === 'bid' ? count : -count),
    exposure: held.exposure - basis + times(count - closed, price, 'up'),
    realized: held.realized + closed - times(closed, price, 'up') - basis,
    fees: held.fees + fee,
    bought: {
      ...held.bought,
      [side]: { count: before.count + count, cost: before.cost + times(count, price, 'up') },
    },
  };
  return { position, closed };
}

export function payOut(exchange: Exchange, listing: Listing, payout: Micros): void {
  for (const user of exchange.state.users) {
    for (const position of user.positions.filter(({ ticker }) => ticker === listing.script.key)) {
      const worth = times(absolute(position.net), position.net > 0n ? payout : UNIT - payout, 'down');
      const revenue = roundTo(worth, PENNY, 'down');
      const { ticker, subaccount, shard } = position;
      const row = { serial: exchange.nextSerial(), ticker, subaccount, shard, atMs: Date.now() };
      const realized = position.realized + revenue - position.exposure;
      const emptied = { ...position, net: 0n, exposure: 0n, realized, settled: true };
      addCash(exchange, user, position, revenue);
      storePosition(exchange, user, emptied);
      exchange.update(user, { settlements: [...user.settlements, { ...row, position, payout, revenue }] });
      exchange.announce({ kind: 'position', listing, user, position: emptied });
    }
  }
}
