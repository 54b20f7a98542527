import { CENT, valueOf, type Size } from '#base/money/index.ts';
import { readFields, readId, readPrice, readSize, unexpected, type Fields } from '../frames/fields.ts';
import type { OrderRecord } from '../venue/trading.ts';
import { ENDS_EARLY_SECONDS } from './order-draft.ts';

export type NamedRecord = OrderRecord & { readonly venueOrderId: string };

const isImmediate = ({ order_type: type }: Fields): boolean => type === 'FOK' || type === 'FAK';

function isWhole(order: Fields, matched: Size): boolean {
  const original = readSize('original_size', order.original_size);
  // An immediate buy states its size in cash.
  const inCash = isImmediate(order) && order.side === 'BUY';
  return original - (inCash ? valueOf(matched, readPrice('price', order.price), 'up') : matched) < CENT;
}

/** Reads a REST order record or the socket's order event. */
export function readOrderRecord(value: unknown, venueNowMs: number): NamedRecord {
  const order = readFields('an order', value);
  const venueOrderId = readId('id', order.id).toLowerCase();
  if (typeof order.status !== 'string') throw unexpected('status', order.status, 'text');
  const [status, ...words] = order.status.replace(/^ORDER_STATUS_/, '').split('_');
  const nothingStated = order.size_matched === '' && status !== 'MATCHED';
  const matched = nothingStated ? 0 : readSize('size_matched', order.size_matched);
  const record = { kind: 'order', venueOrderId, matched } as const;

  switch (status) {
    case 'DELAYED':
      return { ...record, state: 'open' };
    case 'LIVE':
      return { ...record, state: !isImmediate(order) && isWhole(order, matched) ? 'filled' : 'open' };
    case 'MATCHED':
    case 'UNMATCHED':
      if (matched > 0 && (order.order_type === 'FOK' || isWhole(order, matched)))
        return { ...record, state: 'filled' };
      return { ...record, state: isImmediate(order) ? 'cancelled' : 'open' };
    case 'INVALID':
      return { ...record, state: 'cancelled', reason: 'Polymarket found the order no longer valid.' };
    case 'CANCELED': {
      // The venue reports an expiry as a cancel.
      const endsAtMs = (Number(order.expiration) - ENDS_EARLY_SECONDS) * 1_000;
      if (words.length === 0 && endsAtMs > 0 && endsAtMs <= venueNowMs)
        return { ...record, state: 'expired' };
      return { ...record, state: 'cancelled', reason: words.join(' ') || undefined };
    }
    default:
      throw unexpected('status', order.status, 'a known order status');
  }
}
