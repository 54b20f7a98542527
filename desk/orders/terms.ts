import { z } from 'zod';
import { formatPrice, formatSize } from '#base/money/index.ts';
import { price, size, time } from '#core/actions/fields.ts';
import { orderTypes, outcomes, sides, type OrderTerms } from '#markets/order.ts';
import type { TermsRow } from '../schema/tables.ts';

export const tradeFields = {
  market: z.string(),
  outcome: z.enum(outcomes),
  side: z.enum(sides),
  price: price.describe("In the outcome's own terms."),
  size,
};

export const termsSchema = z.object({ ...tradeFields, type: z.enum(orderTypes), expiresAt: time.nullable() });

export function termsOf({
  market,
  outcome,
  side,
  price: limit,
  size: contracts,
  type,
  expiresAt,
}: TermsRow): OrderTerms {
  return {
    marketId: market,
    outcome,
    side,
    price: limit,
    size: contracts,
    type,
    expiresAtMs: expiresAt?.getTime(),
  };
}

export function rowOfTerms({ marketId, expiresAtMs, ...terms }: OrderTerms): TermsRow {
  return { ...terms, market: marketId, expiresAt: expiresAtMs === undefined ? null : new Date(expiresAtMs) };
}

/** Such as `Buy 400 YES at up to $0.52`. */
export function describeTerms(terms: Pick<OrderTerms, 'outcome' | 'side' | 'price' | 'size'>): string {
  const [verb, bound] = terms.side === 'buy' ? ['Buy', 'up to'] : ['Sell', 'no less than'];
  return `${verb} ${formatSize(terms.size)} ${terms.outcome.toUpperCase()} at ${bound} $${formatPrice(terms.price)}`;
}
