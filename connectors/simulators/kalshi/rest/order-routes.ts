import { UNIT } from '../../common/decimal.ts';
import { Rejection, type Route } from '../../common/routes.ts';
import { subaccountFor } from '../auth.ts';
import { rejection } from '../errors.ts';
import type { Exchange } from '../exchange/exchange.ts';
import { cancelOrder, cancelWhere, placeOrder, type Ticket } from '../exchange/orders.ts';
import { pricePaid } from '../exchange/positions.ts';
import type { User } from '../exchange/state.ts';
import { contracts, dollars } from '../shapes/numbers.ts';
import { remainingOf } from '../shapes/portfolio.ts';
import { type Api, restRoot, type SignedCall } from './api.ts';
import { Body, required } from './body.ts';
import { cheapCost, defaultCost, limitsOf } from './limits.ts';
import { subaccountMax } from './query.ts';
import { readTicket } from './tickets.ts';

const orders = '/portfolio/events/orders';

const retiredRoutes = [
  ['POST', ''],
  ['POST', '/batched'],
  ['POST', '/:id/amend'],
  ['POST', '/:id/decrease'],
  ['DELETE', '/:id'],
] as const;

interface Cancel {
  readonly id: string;
  readonly ticker: string | undefined;
  readonly subaccount: number | undefined;
  readonly shard: number | undefined;
}

export function orderRoutes(api: Api): Route[] {
  const { exchange, buckets } = api;
  return [
    api.write('POST', orders, 'write::trade', ({ request, key, user }) => {
      const body = Body.parse(request.body);
      const shard = shardOf(body);
      buckets.chargeWrite(user, defaultCost, shard);
      return { status: 201, body: create(exchange, user, readTicket(body, key), shard) };
    }),
    api.write('POST', `${orders}/batched`, 'write::trade', (call) => {
      const entries = readBatch(api, call, defaultCost).map((body) => ({
        ticket: readTicket(body, call.key),
        shard: shardOf(body),
      }));
      const results = entries.map(({ ticket, shard }) =>
        orFailure({ client_order_id: ticket.clientId || undefined }, () =>
          create(exchange, call.user, ticket, shard),
        ),
      );
      return { status: 201, body: { orders: results } };
    }),
    api.write('DELETE', `${orders}/batched`, 'write::trade', (call) => {
      const entries = readBatch(api, call, cheapCost).map((body) => ({
        id: required('order_id', body.text('order_id')),
        ticker: body.text('market_ticker'),
        subaccount: subaccountFor(call.key, body.integer('subaccount', 0, subaccountMax)),
        shard: shardOf(body),
      }));
      const results = entries.map((entry) =>
        orFailure({ order_id: entry.id, reduced_by: '0.00' }, () => cancel(exchange, call.user, entry)),
      );
      return { status: 200, body: { orders: results } };
    }),
    api.write('DELETE', `${orders}/:id`, 'write::trade', ({ request, query, key, user }) => {
      const shard = named(query.integer('exchange_index', -1));
      buckets.chargeWrite(user, cheapCost, shard);
      const subaccount = subaccountFor(key, query.subaccount());
      const wanted = { id: request.params.id ?? '', ticker: query.text('market_ticker'), subaccount, shard };
      return { status: 200, body: cancel(exchange, user, wanted) };
    }),
    // With the slash, it is what a cancel with an empty order id becomes.
    ...[orders, `${orders}/`].map((path) =>
      api.write('DELETE', path, 'write::trade', ({ query, key, user }) => {
        buckets.chargeWrite(user, cheapCost);
        const subaccount = subaccountFor(key, query.subaccount());
        if (exchange.state.pause === 'exchange') throw rejection(409, 'exchange_is_paused');
        cancelWhere(
          exchange,
          (order, owner) => owner === user && order.subaccount === (subaccount ?? order.subaccount),
        );
        return { status: 204 };
      }),
    ),
    ...retiredRoutes.map(([method, path]) => ({
      method,
      path: `${restRoot}/portfolio/orders${path}`,
      handle: () => rejection(410, 'deprecated_v1_order_endpoint').reply,
    })),
  ];
}

/** An index of -1 asks for routing by ticker, as no index does. */
function named(index: number | undefined): number | undefined {
  return index === -1 ? undefined : index;
}

function shardOf(body: Body): number | undefined {
  return named(body.integer('exchange_index', -1));
}

function readBatch(api: Api, { request, user }: SignedCall, costEach: number): Body[] {
  const entries = Body.parse(request.body).objects('orders');
  const entriesMax = Math.max(20, limitsOf(user.tier).write.refill_rate / 10);
  if (entries.length > entriesMax) throw rejection(400, 'too_many_orders_in_batch');
  api.buckets.chargeWrite(user, costEach * entries.length);
  return entries;
}

function orFailure(failed: object, act: () => object): object {
  try {
    return act();
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    return Object.assign({ ...failed, ts_ms: null }, error.reply.body);
  }
}

function create(exchange: Exchange, user: User, ticket: Ticket, shard: number | undefined): object {
  const listing = exchange.find(ticket.ticker);
  if (!listing || listing.shard !== (shard ?? listing.shard)) throw rejection(404, 'market_not_found');
  const order = placeOrder(exchange, user, listing, ticket);
  return {
    order_id: order.id,
    client_order_id: order.clientId || undefined,
    fill_count: contracts(order.filled),
    remaining_count: contracts(remainingOf(order)),
    ...(order.filled > 0n && {
      average_fill_price: dollars(pricePaid(order.side, (order.taker.cost * UNIT) / order.filled)),
      average_fee_paid: dollars((order.taker.fees * UNIT) / order.filled),
    }),
    ts_ms: order.atMs,
  };
}

function cancel(exchange: Exchange, user: User, { id, ticker, subaccount = 0, shard }: Cancel): object {
  if (exchange.state.pause === 'exchange') throw rejection(409, 'exchange_is_paused');
  const routedTo = shard ?? exchange.find(ticker)?.shard ?? 0;
  const order = user.orders.findLast(
    (each) => each.id === id && each.shard === routedTo && each.subaccount === subaccount,
  );
  if (order && exchange.listing(order.ticker).closedAtMs !== undefined)
    throw rejection(409, 'market_inactive');
  // Filled, cancelled, unknown and looked for in the wrong place all read the same.
  if (order?.status !== 'resting') throw rejection(404, 'not_found');
  cancelOrder(exchange, user, order);
  return {
    order_id: id,
    client_order_id: order.clientId || undefined,
    reduced_by: contracts(remainingOf(order)),
    ts_ms: Date.now(),
  };
}
