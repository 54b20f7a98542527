import { Refusal } from '#base/errors.ts';
import { CENT, formatPrice, formatSize, ONE, type Size } from '#base/money/index.ts';
import { bookSideOf, mirrorPrice, rests, type OrderTerms } from '#markets/order.ts';
import { isOnGrid } from '#markets/price-grid.ts';
import { venueOf } from '#markets/venues.ts';
import { readFields, readSize, type Fields } from '../../frames/fields.ts';
import type { NewOrder } from '../../venue/trading.ts';
import { tickerOf } from '../api/fields.ts';
import { readVenueOrderId, type NamedRecord } from './records.ts';

export const ORDERS_PATH = '/portfolio/events/orders';

const timeInForceByType = {
  ioc: 'immediate_or_cancel',
  fok: 'fill_or_kill',
  rest: 'good_till_canceled',
  'post-only': 'good_till_canceled',
} as const;

function whyInexpressible({ terms, market, reduces }: NewOrder): string | undefined {
  const { outcome, side, price, size, type, expiresAtMs } = terms;
  if (venueOf(terms.marketId) !== 'kalshi' || terms.marketId !== market.id)
    return 'it is not for this market';
  if (!isOnGrid(market.grid, mirrorPrice(outcome, price)))
    return `${formatPrice(price)} is not on its price grid`;
  if (size <= 0 || size % CENT !== 0) return `${formatSize(size)} is not a size in hundredths of a contract`;
  // Some markets refuse fractions, and nothing says which.
  if (size % ONE !== 0 && side === 'buy' && !reduces) return 'a position is opened in whole contracts';
  return rests(type) && expiresAtMs === undefined ? 'a resting order needs an expiry' : undefined;
}

/** Kalshi has one book, in YES prices: buying NO at q is an ask at 1 − q. */
export function orderRequestOf(order: NewOrder, subaccount: number): Fields {
  const problem = whyInexpressible(order);
  if (problem) throw new Refusal('invalid_input', `Kalshi cannot take this order: ${problem}.`);
  const { terms } = order;
  return {
    ticker: tickerOf(terms.marketId),
    client_order_id: order.id,
    side: bookSideOf(terms),
    price: formatPrice(mirrorPrice(terms.outcome, terms.price)),
    count: formatSize(terms.size),
    time_in_force: timeInForceByType[terms.type],
    self_trade_prevention_type: 'taker_at_cross',
    subaccount,
    ...(rests(terms.type) && {
      expiration_time: Math.ceil(terms.expiresAtMs! / 1_000),
      cancel_order_on_pause: true,
    }),
    ...(terms.type === 'post-only' && { post_only: true }),
    ...(terms.type === 'ioc' && order.reduces && { reduce_only: true }),
  };
}

/** The reply has no status: its two counts tell it. */
export function readCreated(json: unknown, orderId: string, terms: OrderTerms): NamedRecord {
  const reply = readFields('the reply', json);
  const venueOrderId = readVenueOrderId(reply.order_id);
  const matched: Size = readSize('fill_count', reply.fill_count);
  const remaining: Size = readSize('remaining_count', reply.remaining_count);
  const record = { kind: 'order', orderId, venueOrderId, matched } as const;
  if (matched >= terms.size) return { ...record, state: 'filled' };
  if (!rests(terms.type))
    return { ...record, state: 'cancelled', reason: 'no more could be matched at once' };
  if (remaining > 0) return { ...record, state: 'open' };
  return { ...record, state: 'cancelled', reason: "it would have traded with the account's own order" };
}
