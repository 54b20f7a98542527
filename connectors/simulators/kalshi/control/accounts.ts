import { planMatches } from '../../common/book.ts';
import type { AccountRecords, HandTrade, Outcome } from '../../common/control.ts';
import { absolute, decimal, decimalText, type Micros, UNIT } from '../../common/decimal.ts';
import { cashOf, moveCash } from '../exchange/cash.ts';
import { freeCash } from '../exchange/collateral.ts';
import type { Exchange } from '../exchange/exchange.ts';
import { placeOrder, type Ticket } from '../exchange/orders.ts';
import { positionOf, pricePaid, storePosition } from '../exchange/positions.ts';
import type { Listing, Row, User } from '../exchange/state.ts';

/** What a key stands for: its user's primary subaccount, or the one it is locked to. */
export interface Account {
  readonly user: User;
  readonly subaccount: number;
}

export function accountOf(exchange: Exchange, keyId = exchange.state.defaultKey.keyId): Account {
  const key = exchange.state.keys.find(({ id }) => id === keyId);
  if (!key) throw new RangeError(`The simulator has no key "${keyId}".`);
  return { user: exchange.user(key.userId), subaccount: key.subaccount ?? 0 };
}

export function contractsIn(text: string): Micros {
  if (!/^\d+(\.\d{1,2}0*)?$/.test(text)) throw new RangeError(`"${text}" is not a size in steps of 0.01.`);
  return decimal(text);
}

export function tradeByHand(
  exchange: Exchange,
  { user, subaccount }: Account,
  listing: Listing,
  trade: HandTrade,
): void {
  const side = (trade.side === 'buy') === (trade.outcome === 'yes') ? 'bid' : 'ask';
  const count = contractsIn(trade.size);
  const price = planMatches(listing.book, side, side === 'bid' ? UNIT : 0n, count).at(-1)?.maker.price;
  if (price === undefined) throw new RangeError(`${trade.marketId} has nothing to trade against.`);
  const ticket: Ticket = {
    ticker: listing.script.key,
    subaccount,
    side,
    price,
    count,
    timeInForce: 'immediate_or_cancel',
    selfTrade: 'taker_at_cross',
    clientId: '',
    postOnly: false,
    reduceOnly: false,
    cancelOnPause: false,
  };
  // Unlike the API, Kalshi's site fetches what a shard lacks from the default one.
  const [home, purse] = [
    { subaccount, shard: 0 },
    { subaccount, shard: listing.shard },
  ];
  const shortfall = -freeCash(exchange, user, purse, ticket);
  if (shortfall > 0n && freeCash(exchange, user, home) >= shortfall)
    moveCash(exchange, user, home, purse, shortfall);
  placeOrder(exchange, user, listing, ticket);
}

export function misstate(
  exchange: Exchange,
  { user, subaccount }: Account,
  listing: Listing,
  outcome: Outcome,
  size: string,
): void {
  const net = outcome === 'yes' ? contractsIn(size) : -contractsIn(size);
  storePosition(exchange, user, { ...positionOf(user, subaccount, listing), net });
}

/** Kalshi knows no sales: a bid buys YES and an ask buys NO. */
export function recordsOf({ user, subaccount }: Account): AccountRecords {
  const own = <Kept extends Row>(rows: readonly Kept[]): Kept[] =>
    rows.filter((row) => row.subaccount === subaccount);
  const statuses = { resting: 'open', executed: 'filled', canceled: 'cancelled' } as const;
  return {
    cash: decimalText(cashOf(user, { subaccount })),
    positions: own(user.positions)
      .filter(({ net }) => net !== 0n)
      .map(({ ticker, net }) => ({
        marketId: `kalshi:${ticker}`,
        outcome: net > 0n ? 'yes' : 'no',
        size: decimalText(absolute(net)),
      })),
    orders: own(user.orders).map(({ id, clientId, ticker, status, filled }) => ({
      id,
      ...(clientId && { clientId }),
      marketId: `kalshi:${ticker}`,
      status: statuses[status],
      filled: decimalText(filled),
    })),
    fills: own(user.fills).map(({ id, orderId, ticker, side, price, count, fee }) => ({
      id,
      orderId,
      marketId: `kalshi:${ticker}`,
      outcome: side === 'bid' ? 'yes' : 'no',
      side: 'buy',
      price: decimalText(pricePaid(side, price)),
      size: decimalText(count),
      fee: decimalText(fee),
    })),
  };
}
