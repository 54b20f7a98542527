import { divide, ONE, type Price, type Rounding, type Size } from '#base/money/index.ts';
import type { Depth, Level } from '#markets/book.ts';
import { feeFor, type FeeSchedule, type Liquidity } from '#markets/fees.ts';
import type { Market } from '#markets/market.ts';
import { bookSideOf, mirrorPrice, type OrderTerms, type Outcome } from '#markets/order.ts';
import { snapToGrid } from '#markets/price-grid.ts';

/** Enough that a venue's rounding of the whole fee does not show in the fee for one contract. */
const LOT_CONTRACTS = 10_000;

/** What one contract of an outcome is worth, given the probability of YES. */
export function worthOf(outcome: Outcome, probability: number): Price {
  if (!(probability >= 0 && probability <= 1)) throw new RangeError(`${probability} is not a probability`);
  return mirrorPrice(outcome, Math.round(probability * ONE));
}

/** What buying one contract costs with its fee. */
export function costOf(fees: FeeSchedule, price: Price, liquidity: Liquidity): Price {
  const lotFee = feeFor(fees, { side: 'buy', price, size: LOT_CONTRACTS * ONE, liquidity });
  return price + divide(BigInt(lotFee), BigInt(LOT_CONTRACTS), 'up');
}

/** The levels that an order would trade against, best first, at its own outcome's prices. */
export function levelsFacing(order: Pick<OrderTerms, 'outcome' | 'side'>, depth: Depth): Level[] {
  const levels = bookSideOf(order) === 'bid' ? depth.asks : depth.bids;
  return levels.map(([price, size]) => [mirrorPrice(order.outcome, price), size]);
}

/** The contracts on offer at a price or less. */
export function sizeWithin(offers: readonly Level[], priceMax: Price): Size {
  return offers.reduce((total, [price, size]) => (price <= priceMax ? total + size : total), 0);
}

/** The nearest price of an outcome, in one direction, at which its market takes orders. */
export function snapPrice(
  { grid }: Market,
  outcome: Outcome,
  price: Price,
  rounding: Rounding,
): Price | undefined {
  // The grid is in YES terms, where a lower price for NO is a higher one.
  const mirrored = rounding === 'up' ? 'down' : 'up';
  const snapped = snapToGrid(grid, mirrorPrice(outcome, price), outcome === 'yes' ? rounding : mirrored);
  return snapped === undefined ? undefined : mirrorPrice(outcome, snapped);
}
