import { z } from 'zod';
import { decimalText } from '../../common/decimal.ts';
import { Rejection, type Reply, type Request, type Route } from '../../common/routes.ts';
import { badRequest, ClobError } from '../errors.ts';
import { admitOrder } from '../exchange/admission.ts';
import { execute } from '../exchange/matching.ts';
import { cancelOrder, workingOrders } from '../exchange/orders.ts';
import { uuidOf } from '../ids.ts';
import type { ApiKey, Venue } from '../state.ts';
import { authenticate } from './auth.ts';
import { SignerLimit } from './rate-limits.ts';
import { bodyOf, ok, parseJson } from './requests.ts';

const PLACE_BATCH_MAX = 15;
const CANCEL_BATCH_MAX = 1_000;

export const restartingReply = { status: 425, body: 'service not ready', headers: { 'Retry-After': '1' } };

const CancelFilter = z.object({ market: z.string().optional(), asset_id: z.string().optional() });

const blankReply = {
  errorMsg: '',
  orderID: '',
  takingAmount: '',
  makingAmount: '',
  status: '',
  success: true,
};

function place(venue: Venue, key: ApiKey, entry: unknown): typeof blankReply & { tradeIDs?: string[] } {
  const { market, order } = admitOrder(venue, key, entry);
  const reply = { ...blankReply, orderID: order.orderId };
  if (order.status === 'DELAYED') return { ...reply, status: 'delayed' };
  const execution = execute(venue, market, order);
  if ('killed' in execution) return { ...reply, errorMsg: execution.killed };
  if (!execution.trade) return { ...reply, status: 'live' };
  const { id, taker } = execution.trade;
  const [given, received] = order.side === 'BUY' ? [taker.cash, taker.size] : [taker.size, taker.cash];
  const amounts = { makingAmount: decimalText(given), takingAmount: decimalText(received) };
  return { ...reply, ...amounts, status: 'matched', tradeIDs: [id] };
}

function placeInBatch(venue: Venue, key: ApiKey, entry: unknown): object {
  try {
    return place(venue, key, entry);
  } catch (error) {
    if (error instanceof ClobError) return { ...blankReply, errorMsg: error.text };
    throw error;
  }
}

function cancel(
  venue: Venue,
  key: ApiKey,
  ids: readonly string[],
): { canceled: string[]; not_canceled: object } {
  const canceled: string[] = [];
  const refusals = new Map<string, string>();
  for (const id of new Set(ids)) {
    const order = venue.state.orders[id];
    if (order?.apiKey === key.apiKey && order.status === 'LIVE') {
      cancelOrder(venue, order);
      canceled.push(id);
    } else if (order?.apiKey === key.apiKey && order.status === 'DELAYED') {
      refusals.set(id, "order is delayed and can't be canceled");
    } else refusals.set(id, "order can't be found - already canceled or matched");
  }
  return { canceled, not_canceled: Object.fromEntries(refusals) };
}

function requireEngine(venue: Venue, action: 'place' | 'cancel'): void {
  const { blockedRegion, restartingUntilMs, trading } = venue.conditions;
  if (action === 'place' && blockedRegion !== undefined) {
    throw new ClobError(
      403,
      'Trading restricted in your region, please refer to available regions - https://docs.polymarket.com/developers/CLOB/geoblock',
    );
  }
  if (venue.nowMs() < restartingUntilMs) {
    throw new Rejection(restartingReply.status, restartingReply.body, restartingReply.headers);
  }
  if (trading === 'disabled') throw new ClobError(503, 'trading is disabled');
  if (action === 'place' && trading === 'cancel-only') {
    throw new ClobError(
      503,
      'Trading is currently cancel-only. New orders are not accepted, but cancels are allowed.',
    );
  }
}

function beat(venue: Venue, request: Request): Reply {
  const key = authenticate(venue, request);
  const sent = bodyOf(request, z.object({ heartbeat_id: z.string().nullish() }), 'Invalid payload');
  const expected = key.heartbeat?.id ?? '';
  if ((sent.heartbeat_id ?? '') !== expected) {
    return { status: 400, body: { error_msg: 'Invalid Heartbeat ID', heartbeat_id: expected } };
  }
  key.heartbeat = { id: uuidOf('heartbeat', ++venue.state.serial), atMs: venue.nowMs() };
  return ok({ heartbeat_id: key.heartbeat.id });
}

export function tradingRoutes(venue: Venue): Route[] {
  const placing = new SignerLimit(40, 60);
  const cancelling = new SignerLimit(80, 120);
  const route = (method: string, path: string, act: (key: ApiKey, request: Request) => Reply): Route => ({
    method,
    path,
    handle(request) {
      requireEngine(venue, method === 'POST' ? 'place' : 'cancel');
      return act(authenticate(venue, request), request);
    },
  });
  const cancelIds = (key: ApiKey, ids: readonly string[]): Reply => {
    const headers = cancelling.spend(key.signer, ids.length, venue.nowMs());
    return { ...ok(cancel(venue, key, ids)), headers };
  };
  const cancelWhere = (key: ApiKey, { market, asset_id }: z.infer<typeof CancelFilter>): Reply => {
    cancelling.spend(key.signer, 1, venue.nowMs());
    const ids = workingOrders(venue.state)
      .filter(({ apiKey, conditionId }) => apiKey === key.apiKey && (!market || market === conditionId))
      .filter(
        (order) => !asset_id || asset_id === venue.state.markets[order.conditionId]!.tokens[order.outcome],
      )
      .map(({ orderId }) => orderId);
    const body = cancel(venue, key, ids);
    return { ...ok(body), headers: cancelling.charge(key.signer, body.canceled.length, venue.nowMs()) };
  };

  return [
    route('POST', '/order', (key, request) => {
      const headers = placing.spend(key.signer, 1, venue.nowMs());
      const reply = place(venue, key, parseJson(request.body));
      if (reply.errorMsg && venue.conditions.killedReply === 'error') {
        throw new ClobError(400, reply.errorMsg, { orderID: reply.orderID }, headers);
      }
      return { ...ok(reply), headers };
    }),
    route('POST', '/orders', (key, request) => {
      const entries = bodyOf(request, z.array(z.unknown()).min(1), 'Invalid order payload');
      if (entries.length > PLACE_BATCH_MAX) {
        throw badRequest(`Too many orders in payload: ${entries.length}, max allowed: ${PLACE_BATCH_MAX}`);
      }
      const headers = placing.spend(key.signer, entries.length, venue.nowMs());
      return { ...ok(entries.map((entry) => placeInBatch(venue, key, entry))), headers };
    }),
    route('DELETE', '/order', (key, request) =>
      cancelIds(key, [bodyOf(request, z.object({ orderID: z.string() }), 'Invalid order payload').orderID]),
    ),
    route('DELETE', '/orders', (key, request) =>
      cancelIds(key, bodyOf(request, z.array(z.string()).max(CANCEL_BATCH_MAX), 'Invalid order payload')),
    ),
    route('DELETE', '/cancel-all', (key) => cancelWhere(key, {})),
    route('DELETE', '/cancel-market-orders', (key, request) =>
      cancelWhere(key, bodyOf(request, CancelFilter, 'Invalid order payload')),
    ),
    { method: 'POST', path: '/v1/heartbeats', handle: (request) => beat(venue, request) },
  ];
}
