import { removeOrders } from '../../common/book.ts';
import { total, type Micros } from '../../common/decimal.ts';
import type { Order, State, Venue } from '../state.ts';

export function isWorking({ status }: Order): boolean {
  return status === 'LIVE' || status === 'DELAYED';
}

export function workingOrders(state: State): Order[] {
  return Object.values(state.orders).filter(isWorking);
}

export function sizeMatched({ fills }: Order): Micros {
  return total(fills.map(({ size }) => size));
}

export function finish(venue: Venue, order: Order, status: Order['status']): void {
  order.status = status;
  order.endedAtMs = venue.nowMs();
}

export function cancelOrder(
  venue: Venue,
  order: Order,
  status: Order['status'] = 'CANCELED',
  reason?: string,
): void {
  const market = venue.state.markets[order.conditionId]!;
  finish(venue, order, status);
  removeOrders(market.book, ({ id }) => id === order.orderId);
  venue.events.emit('order', order, 'CANCELLATION', reason);
  venue.events.emit('book', market);
}

/** The order as a lagging reader sees it. */
export function orderAsOf(order: Order, atMs: number): Order | undefined {
  if (order.createdAtMs > atMs) return undefined;
  const status = (order.endedAtMs ?? atMs) > atMs ? 'LIVE' : order.status;
  return { ...order, status, fills: order.fills.filter((fill) => fill.atMs <= atMs) };
}
