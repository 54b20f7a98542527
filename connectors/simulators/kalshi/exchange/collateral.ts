import type { BookSide } from '../../common/book.ts';
import { least, type Micros, times } from '../../common/decimal.ts';
import { cashOf, isIn } from './cash.ts';
import type { Exchange } from './exchange.ts';
import { chargeFor } from './fees.ts';
import { closable, positionOf, pricePaid } from './positions.ts';
import type { Purse, User } from './state.ts';

interface Claim {
  readonly ticker: string;
  readonly side: BookSide;
  readonly price: Micros;
  readonly count: Micros;
}

/** The purse's cash less what its resting orders, and `extra`, could cost. Closing a position needs none. */
export function freeCash(exchange: Exchange, user: User, purse: Purse, extra?: Claim): Micros {
  const claims: Claim[] = user.orders
    .filter((order) => order.status === 'resting' && isIn(purse, order))
    .map((order) => ({ ...order, count: order.count - order.filled }));
  const closableLeft = new Map<string, Micros>();
  let free = cashOf(user, purse);
  for (const claim of extra ? [...claims, extra] : claims) {
    const listing = exchange.listing(claim.ticker);
    const key = `${claim.side} ${claim.ticker}`;
    const left =
      closableLeft.get(key) ?? closable(positionOf(user, purse.subaccount, listing).net, claim.side);
    const closing = least(left, claim.count);
    closableLeft.set(key, left - closing);
    const opening = {
      count: claim.count - closing,
      price: pricePaid(claim.side, claim.price),
      isTaker: true,
    };
    free -=
      times(opening.count, opening.price, 'up') +
      chargeFor(listing.eventFees ?? listing.seriesFees, opening, 0n).fee;
  }
  return free;
}
