import { decimal } from '../../common/decimal.ts';
import { subaccountFor } from '../auth.ts';
import { rejection } from '../errors.ts';
import type { Ticket } from '../exchange/orders.ts';
import type { Key } from '../exchange/state.ts';
import { type Body, required } from './body.ts';
import { subaccountMax } from './query.ts';

// Any later and it is surely in milliseconds.
const expirySecondsMax = 100_000_000_000;

export function readTicket(body: Body, key: Key): Ticket {
  const count = required('count', body.text('count'));
  const price = required('price', body.text('price'));
  if (!/^\d{1,12}(\.\d{1,2})?$/.test(count) || decimal(count) === 0n)
    throw rejection(400, 'invalid_order_size');
  if (!/^\d(\.\d{1,4})?$/.test(price)) throw rejection(400, 'invalid_price');
  if (body.text('order_group_id')) throw rejection(404, 'order_group_not_found');
  const expirySeconds = body.integer('expiration_time', 0, expirySecondsMax);
  const ticket: Ticket = {
    ticker: required('ticker', body.text('ticker')),
    subaccount: subaccountFor(key, body.integer('subaccount', 0, subaccountMax)) ?? 0,
    side: body.choice('side', ['bid', 'ask']),
    price: decimal(price),
    count: decimal(count),
    timeInForce: body.choice('time_in_force', ['good_till_canceled', 'immediate_or_cancel', 'fill_or_kill']),
    selfTrade: body.choice('self_trade_prevention_type', ['taker_at_cross', 'maker']),
    clientId: body.text('client_order_id') ?? '',
    expiresAtMs: expirySeconds ? expirySeconds * 1_000 : undefined,
    postOnly: body.flag('post_only'),
    reduceOnly: body.flag('reduce_only'),
    cancelOnPause: body.flag('cancel_order_on_pause'),
  };
  requireCoherent(ticket);
  return ticket;
}

function requireCoherent({ clientId, timeInForce, expiresAtMs, postOnly, reduceOnly }: Ticket): void {
  const canRest = timeInForce === 'good_till_canceled';
  if (!/^[\w:+=/-]{0,64}$/.test(clientId))
    throw rejection(400, 'invalid_parameters', 'invalid client_order_id');
  if (postOnly && !canRest) throw rejection(400, "Post_only_but_execution_type_can't_rest");
  if (reduceOnly && timeInForce !== 'immediate_or_cancel') {
    throw rejection(400, 'invalid_order', 'reduce only needs immediate_or_cancel');
  }
  if (expiresAtMs === undefined) return;
  if (!canRest) throw rejection(400, 'Cannot_specify_both_IoC_and_expiration_timestamp');
  if (expiresAtMs <= Date.now()) throw rejection(400, 'EXPIRED_TIMESTAMP');
}
