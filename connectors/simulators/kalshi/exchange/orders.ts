import { randomUUID } from 'node:crypto';
import { applyMatches, type BookSide, crossedBy, type Match, removeOrders, rest } from '../../common/book.ts';
import { least, type Micros, UNIT } from '../../common/decimal.ts';
import { rejection } from '../errors.ts';
import { isIn } from './cash.ts';
import { freeCash } from './collateral.ts';
import type { Exchange } from './exchange.ts';
import { bookMatches, orderOf, storeOrder } from './fills.ts';
import { isOnGrid } from './grids.ts';
import { closable, positionOf } from './positions.ts';
import type { Listing, Order, User } from './state.ts';

export interface Ticket {
  readonly ticker: string;
  readonly subaccount: number;
  readonly side: BookSide;
  readonly price: Micros;
  readonly count: Micros;
  readonly timeInForce: 'good_till_canceled' | 'immediate_or_cancel' | 'fill_or_kill';
  readonly selfTrade: Order['selfTrade'];
  readonly clientId: string;
  readonly expiresAtMs?: number | undefined;
  readonly postOnly: boolean;
  readonly reduceOnly: boolean;
  readonly cancelOnPause: boolean;
}

const regionBoundCategories = new Set(['Sports', 'Politics']);

/** Every refusal comes before the first change, so a refused order leaves no trace. */
export function placeOrder(exchange: Exchange, user: User, listing: Listing, wanted: Ticket): Order {
  const held = closable(positionOf(user, wanted.subaccount, listing).net, wanted.side);
  const ticket = wanted.reduceOnly ? { ...wanted, count: least(wanted.count, held) } : wanted;
  requireTradable(exchange, user, listing, ticket);
  if (listing.wholeContractsOnly && ticket.count % UNIT !== 0n && ticket.count > held) {
    throw rejection(400, 'invalid_order_size');
  }
  requireRoom(exchange, user, listing, ticket);
  if (ticket.postOnly && crossedBy(listing.book, ticket.side, ticket.price).length > 0) {
    throw rejection(400, 'invalid_order', 'post only cross');
  }
  const { matches, ownIds, unfilled } = plan(user, listing, ticket);
  if (ticket.timeInForce === 'fill_or_kill' && unfilled > 0n) {
    throw rejection(409, 'fill_or_kill_insufficient_resting_volume');
  }

  if (ticket.selfTrade === 'maker') for (const id of ownIds) cancelOrder(exchange, user, orderOf(user, id));
  const { id, side, price } = accept(exchange, user, listing, ticket);
  applyMatches(listing.book, matches);
  bookMatches(exchange, listing, matches, { user, orderId: id });

  let order = orderOf(user, id);
  const wasStopped = ticket.selfTrade === 'taker_at_cross' && ownIds.length > 0;
  if (unfilled > 0n && ticket.timeInForce === 'good_till_canceled' && !wasStopped) {
    rest(listing.book, { id, owner: user.id, side, price, remaining: unfilled });
  } else if (order.status === 'resting') {
    order = storeOrder(exchange, user, { ...order, status: 'canceled' });
  }
  exchange.announce({ kind: 'order', listing, user, order });
  exchange.announceBook(listing, { user, order });
  return order;
}

function requireTradable(exchange: Exchange, user: User, listing: Listing, ticket: Ticket): void {
  if (exchange.state.pause !== 'none') throw rejection(409, `${exchange.state.pause}_is_paused`);
  if (listing.status !== 'active') throw rejection(409, 'market_inactive');
  const isUnattested = (user.regionExpiresAtMs ?? Infinity) <= Date.now();
  if (isUnattested && !ticket.reduceOnly && regionBoundCategories.has(listing.script.category)) {
    throw rejection(403, 'Your_location_must_be_verified_to_trade_this_market');
  }
  if (!isOnGrid(listing.grid, ticket.price)) throw rejection(400, 'invalid_price');
}

function requireRoom(exchange: Exchange, user: User, listing: Listing, ticket: Ticket): void {
  const purse = { subaccount: ticket.subaccount, shard: listing.shard };
  // An id is reserved only while its order is open: a filled order sent again trades again.
  const isTaken = (order: Order): boolean =>
    order.status === 'resting' && order.clientId === ticket.clientId && isIn(purse, order);
  if (ticket.clientId !== '' && user.orders.some(isTaken)) throw rejection(409, 'order_already_exists');
  if (!user.cash.some((row) => isIn(purse, row))) throw rejection(404, 'insufficient_shard_balance');
  if (ticket.reduceOnly) return;
  const free = freeCash(exchange, user, purse, ticket);
  if (free < 0n && free < freeCash(exchange, user, purse)) throw rejection(400, 'insufficient_balance');
}

function plan(
  user: User,
  listing: Listing,
  ticket: Ticket,
): { matches: Match[]; ownIds: string[]; unfilled: Micros } {
  const matches: Match[] = [];
  const ownIds: string[] = [];
  let unfilled = ticket.count;
  for (const maker of crossedBy(listing.book, ticket.side, ticket.price)) {
    if (unfilled === 0n) break;
    if (maker.owner === user.id) {
      ownIds.push(maker.id);
      if (ticket.selfTrade === 'taker_at_cross') break;
      continue;
    }
    const size = least(unfilled, maker.remaining);
    matches.push({ maker, size });
    unfilled -= size;
  }
  return { matches, ownIds, unfilled };
}

function accept(exchange: Exchange, user: User, listing: Listing, ticket: Ticket): Order {
  const atMs = Date.now();
  const nothing = { cost: 0n, fees: 0n };
  const order: Order = {
    ...ticket,
    id: randomUUID(),
    serial: exchange.nextSerial(),
    shard: listing.shard,
    status: 'resting',
    atMs,
    updatedAtMs: atMs,
    filled: 0n,
    taker: nothing,
    maker: nothing,
    roundingOwed: 0n,
  };
  exchange.update(user, { orders: [...user.orders, order] });
  return order;
}

export function cancelOrder(exchange: Exchange, user: User, resting: Order): void {
  const listing = exchange.listing(resting.ticker);
  const order = storeOrder(exchange, user, { ...resting, status: 'canceled' });
  removeOrders(listing.book, ({ id }) => id === order.id);
  exchange.announce({ kind: 'order', listing, user, order });
  exchange.announceBook(listing, { user, order });
}

export function cancelWhere(exchange: Exchange, isDoomed: (order: Order, user: User) => boolean): void {
  for (const user of exchange.state.users) {
    for (const order of user.orders) {
      if (order.status === 'resting' && isDoomed(order, user)) cancelOrder(exchange, user, order);
    }
  }
}

export function expireOrders(exchange: Exchange): void {
  const nowMs = Date.now();
  cancelWhere(exchange, ({ expiresAtMs }) => expiresAtMs !== undefined && expiresAtMs <= nowMs);
}
