import { divide, mulDiv, ONE, type Cash, type Price, type Size } from '#base/money/index.ts';
import { feeFor, ROUNDED_FILLS_MAX, type Liquidity } from '#markets/fees.ts';
import type { Market } from '#markets/market.ts';
import type { OrderTerms } from '#markets/order.ts';
import { directionOf, type Direction } from '../portfolio/book-fill.ts';

/** So many contracts that a venue's rounding vanishes from the fee for one. */
const FEE_SAMPLE_SIZE: Size = 1_000_000 * ONE;

/** An order that may still fill: working, unknown or awaiting approval. */
export interface OpenOrder {
  readonly terms: OrderTerms;
  readonly filled: Size;
  readonly fillCount: number;
  readonly unknown: boolean;
  /** It is not at its venue yet. */
  readonly awaitsApproval?: boolean | undefined;
  /** It was let through because it reduces, so what it closes is kept for it. */
  readonly reduces?: boolean | undefined;
}

/** An open order with the most that the rest of it can cost. */
export interface Reservation extends OpenOrder, Direction {
  readonly remaining: Size;
  /** For each contract that it opens, fee included. */
  readonly unitCost: Price;
  readonly rounding: Cash;
}

export function reservationFor(
  market: Market,
  { terms, filled, fillCount, unknown, awaitsApproval, reduces }: OpenOrder,
): Reservation {
  const { fees, venue } = market;
  const { closes, opens } = directionOf(venue, terms);
  // A better price nearer 0.5 pays a larger fee, but always saves more than that, so the limit is the worst case.
  const price = terms.side === 'buy' ? terms.price : ONE - terms.price;
  const feeAs = (liquidity: Liquidity): Cash =>
    feeFor(fees, { side: 'buy', price, size: FEE_SAMPLE_SIZE, liquidity });
  const fee = Math.max(feeAs('maker'), terms.type === 'post-only' ? 0 : feeAs('taker'));
  return {
    terms,
    filled,
    fillCount,
    unknown,
    awaitsApproval,
    reduces,
    closes,
    opens,
    remaining: terms.size - filled,
    unitCost: price + mulDiv(fee, ONE, FEE_SAMPLE_SIZE, 'up'),
    rounding: fees.formula === 'kalshi' ? fees.cashStep * Math.max(0, ROUNDED_FILLS_MAX - fillCount) : 0,
  };
}

/** The most that orders opening one outcome can cost, when their first `netted` contracts only close the other. */
export function openingCost(reservations: readonly Reservation[], netted: Size): Cash {
  // At worst the cheapest fill first, and leave the dearest to open the position.
  const inFillOrder = netted > 0 ? reservations.toSorted((a, b) => a.unitCost - b.unitCost) : reservations;
  let toClose = netted;
  let product = 0n;
  let rounding = 0;
  for (const reservation of inFillOrder) {
    const closed = Math.min(toClose, reservation.remaining);
    toClose -= closed;
    product += BigInt(reservation.remaining - closed) * BigInt(reservation.unitCost);
    rounding += reservation.rounding;
  }
  return product === 0n ? 0 : divide(product, BigInt(ONE), 'up') + rounding;
}
