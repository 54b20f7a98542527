import { validate as isUuid } from 'uuid';
import type { Cash, Size } from '#base/money/index.ts';
import { mirrorPrice } from '#markets/order.ts';
import { isQuote, optionalText, readAmount, readFields, readId, readList } from '../../frames/fields.ts';
import { readPrice, readSize, unexpected, type Fields } from '../../frames/fields.ts';
import { readTime } from '../../frames/times.ts';
import type { VenuePosition } from '../../venue/connection.ts';
import type { OrderRecord, VenueFill } from '../../venue/trading.ts';
import { idOf, optionalTime, readFlag, readTicker, readWhole } from '../api/fields.ts';

export type NamedRecord = OrderRecord & { readonly venueOrderId: string };
export type NamedFill = VenueFill & { readonly venueOrderId: string };

/** It becomes the end of a path, where an empty one would mean "cancel every order". */
export function readVenueOrderId(value: unknown): string {
  if (typeof value === 'string' && /^\w[\w-]{0,99}$/.test(value) && value !== 'batched') return value;
  throw unexpected('order_id', value, 'an id');
}

/** Ours are UUIDs. An order placed by hand has none, and another program's may be any text. */
function ourIdIn({ client_order_id: id }: Fields): string | undefined {
  return typeof id === 'string' && isUuid(id) ? id : undefined;
}

/** Undefined where the record does not say. */
export function subaccountOf(row: Fields): unknown {
  return row.subaccount_number ?? row.subaccount ?? undefined;
}

function stateOf(row: Fields): OrderRecord['state'] {
  if (row.status === 'resting') return 'open';
  if (row.status === 'executed') return 'filled';
  if (row.status !== 'canceled') throw unexpected('status', row.status, 'resting, canceled or executed');
  const expiresAtMs = optionalTime('expiration_time', row.expiration_time) ?? Infinity;
  const endedAtMs = optionalTime('last_update_time', row.last_updated_ts_ms ?? row.last_update_time) ?? 0;
  return endedAtMs >= expiresAtMs ? 'expired' : 'cancelled';
}

/** From REST or the socket. */
export function readOrder(value: unknown): NamedRecord {
  const row = readFields('an order', value);
  return {
    kind: 'order',
    orderId: ourIdIn(row),
    venueOrderId: readVenueOrderId(row.order_id),
    state: stateOf(row),
    matched: readSize('fill_count_fp', row.fill_count_fp),
    reason: optionalText(row.last_update_reason),
  };
}

/** From REST or the socket. Every fill is given as a purchase, since a sale of YES is a purchase of NO. */
export function readFill(value: unknown): NamedFill {
  const row = readFields('a fill', value);
  // `side` and `action` have been seen to contradict what happened to the position.
  if (row.book_side !== 'bid' && row.book_side !== 'ask')
    throw unexpected('book_side', row.book_side, 'bid or ask');
  const outcome = row.book_side === 'bid' ? 'yes' : 'no';
  const yesPrice = readPrice('yes_price_dollars', row.yes_price_dollars);
  if (!isQuote(yesPrice)) throw unexpected('yes_price_dollars', row.yes_price_dollars, 'between 0 and 1');
  const size = readSize('count_fp', row.count_fp);
  if (size === 0) throw unexpected('count_fp', row.count_fp, 'above 0');
  return {
    key: readId('trade_id', row.trade_id ?? row.fill_id),
    orderId: ourIdIn(row),
    venueOrderId: readVenueOrderId(row.order_id),
    atMs: readTime('created_time', row.ts_ms ?? row.created_time ?? row.ts),
    marketId: idOf(readTicker('ticker', row.ticker ?? row.market_ticker)),
    outcome,
    side: 'buy',
    price: mirrorPrice(outcome, yesPrice),
    size,
    fee: readAmount('fee_cost', row.fee_cost),
    liquidity: readFlag('is_taker', row.is_taker) ? 'taker' : 'maker',
    status: 'confirmed',
  };
}

export function readPosition(value: unknown): VenuePosition | undefined {
  const row = readFields('a position', value);
  const signed: Size = readAmount('position_fp', row.position_fp);
  if (signed === 0) return undefined;
  return {
    marketId: idOf(readTicker('ticker', row.ticker)),
    outcome: signed > 0 ? 'yes' : 'no',
    size: Math.abs(signed),
    cost: readSize('market_exposure_dollars', row.market_exposure_dollars) as number,
  };
}

export interface Balance {
  readonly cash: Cash;
  /** By shard, over all subaccounts. Empty for a key that is locked to one. */
  readonly breakdown: ReadonlyMap<number, Cash>;
}

export function readBalance(body: Fields): Balance {
  const shards = readList('balance_breakdown', body.balance_breakdown ?? []).map((entry) => {
    const { exchange_index, balance } = readFields('a balance', entry);
    // The top-level `balance` is a number of cents, and this one must not be taken for its like.
    if (typeof balance !== 'string') throw unexpected('balance', balance, 'dollars, as text');
    return [readWhole('exchange_index', exchange_index), readAmount('balance', balance)] as const;
  });
  return { cash: readAmount('balance_dollars', body.balance_dollars), breakdown: new Map(shards) };
}
