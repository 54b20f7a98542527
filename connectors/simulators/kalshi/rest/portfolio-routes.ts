import type { Route } from '../../common/routes.ts';
import { subaccountFor } from '../auth.ts';
import type { Exchange } from '../exchange/exchange.ts';
import type { Row } from '../exchange/state.ts';
import { eventPosition, restFill, restOrder, restPosition, restSettlement } from '../shapes/portfolio.ts';
import type { Api, SignedCall } from './api.ts';
import { cheapCost } from './limits.ts';
import { found, type Shelf } from './market-routes.ts';

const ordersKeptMs = 14 * 86_400_000;

/** Orders are archived after two weeks, ahead of everything else. */
export function ordersCutoffMs({ state }: Exchange): number {
  return Math.max(state.cutoffMs, Date.now() - ordersKeptMs);
}

export function portfolioRoutes(api: Api): Route[] {
  const { exchange } = api;
  return [
    api.portfolio('/portfolio/orders', (call) => orders(exchange, call, 'live')),
    api.portfolio('/historical/orders', (call) => orders(exchange, call, 'historical')),
    api.portfolio('/portfolio/fills', (call) => fills(exchange, call, 'live')),
    api.portfolio('/historical/fills', (call) => fills(exchange, call, 'historical')),
    api.portfolio('/portfolio/positions', (call) => positions(exchange, call, 'live')),
    api.portfolio('/historical/positions', (call) => positions(exchange, call, 'historical')),
    api.portfolio(
      '/portfolio/orders/:id',
      ({ request, key, user }) => {
        const order = user.orders.findLast(
          ({ id, subaccount, status, updatedAtMs }) =>
            id === request.params.id &&
            subaccount === (key.subaccount ?? subaccount) &&
            (status === 'resting' || updatedAtMs >= ordersCutoffMs(exchange)),
        );
        return { order: restOrder(found(order), user) };
      },
      cheapCost,
    ),
    api.portfolio('/portfolio/settlements', (call) => {
      const live = call.user.settlements.filter(({ atMs }) => atMs >= exchange.state.cutoffMs);
      const { rows, cursor } = call.query.page(live.filter(filterOf(exchange, call)));
      return { settlements: rows.map((row) => restSettlement(row, eventOf(exchange, row))), cursor };
    }),
  ];
}

function eventOf(exchange: Exchange, { ticker }: Row): string {
  return exchange.listing(ticker).script.eventKey;
}

/** With no subaccount named, a list covers all of them, unless it has a `usualSubaccount`. */
function filterOf(
  exchange: Exchange,
  { query, key }: SignedCall,
  usualSubaccount?: number,
): (row: Row) => boolean {
  const subaccount = subaccountFor(key, query.subaccount()) ?? usualSubaccount;
  const shard = query.integer('exchange_index');
  const isInWindow = query.window('ts');
  return (row) =>
    row.subaccount === (subaccount ?? row.subaccount) &&
    row.shard === (shard ?? row.shard) &&
    isInWindow(row.atMs) &&
    query.allows('ticker', row.ticker) &&
    query.allows('event_ticker', eventOf(exchange, row));
}

function orders(exchange: Exchange, call: SignedCall, shelf: Shelf): object {
  const status = call.query.choice('status', ['resting', 'canceled', 'executed']);
  const cutoffMs = ordersCutoffMs(exchange);
  const wanted = call.user.orders
    .filter(
      (order) => (order.status !== 'resting' && order.updatedAtMs < cutoffMs) === (shelf === 'historical'),
    )
    .filter((order) => order.status === (status ?? order.status))
    .filter(filterOf(exchange, call));
  const { rows, cursor } = call.query.page(wanted);
  return { orders: rows.map((row) => restOrder(row, call.user)), cursor };
}

function fills(exchange: Exchange, call: SignedCall, shelf: Shelf): object {
  const wanted = call.user.fills
    .filter(({ atMs }) => atMs < exchange.state.cutoffMs === (shelf === 'historical'))
    .filter(({ orderId }) => call.query.allows('order_id', orderId))
    .filter(filterOf(exchange, call));
  const { rows, cursor } = call.query.page(wanted);
  return { fills: rows.map(restFill), cursor };
}

function positions(exchange: Exchange, call: SignedCall, shelf: Shelf): object {
  const asked = call.query.choice('settlement_status', ['all', 'unsettled', 'settled']);
  const status = asked ?? (shelf === 'live' ? 'unsettled' : 'all');
  const heldOnly = call.query.list('count_filter').join() === 'position';
  const wanted = call.user.positions
    .filter(({ settled, atMs }) => (settled && atMs < exchange.state.cutoffMs) === (shelf === 'historical'))
    .filter(
      ({ settled, net }) =>
        (status === 'all' || settled === (status === 'settled')) && (!heldOnly || net !== 0n),
    )
    .filter(filterOf(exchange, call, 0));
  const { rows, cursor } = call.query.page(wanted);
  const byEvent = Map.groupBy(rows, (row) => eventOf(exchange, row));
  return {
    market_positions: rows.map(restPosition),
    event_positions: [...byEvent].map(([eventTicker, held]) => eventPosition(eventTicker, held)),
    cursor,
  };
}
