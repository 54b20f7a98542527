import assert from 'node:assert/strict';
import { readFields, readId, type Fields } from '../frames/fields.ts';
import type { SentOrder } from '../venue/trading.ts';
import type { Signed } from './order-reply.ts';

export interface StoredOrder extends Signed {
  /** The request's body, with an empty `owner`. */
  readonly body: Fields;
  readonly signedAtMs: number;
}

/** Reads back what `prepare` gave, and checks that it asks for no more than the order's terms. */
export function readStoredOrder({
  venueOrderId,
  request,
  terms,
}: Omit<SentOrder, 'id' | 'atMs' | 'sendByMs'>): StoredOrder {
  const body = readFields('the stored request', request);
  const order = readFields('the stored order', body.order);
  const [given, got] = [order.makerAmount, order.takerAmount].map((text) =>
    BigInt(readId('an amount', text)),
  );
  const isBuy = terms.side === 'buy';
  const [cash, shares] = isBuy ? [given!, got!] : [got!, given!];
  const [price, size, one] = [BigInt(terms.price), BigInt(terms.size), 1_000_000n];
  // Flooring an immediate buy's shares lifts its ratio, by less than the finest tick.
  const atItsPrice = isBuy ? cash * one < shares * (price + 100n) : cash * one >= shares * price;
  const withinSize = shares <= size && (!isBuy || cash * one <= size * price);
  assert.ok(
    order.side === terms.side.toUpperCase() && atItsPrice && withinSize,
    'the signed order exceeds its terms',
  );
  return {
    id: readId('the order id', venueOrderId),
    terms,
    makerAmount: Number(given),
    shares: Number(shares),
    body,
    signedAtMs: Number(order.timestamp),
  };
}
