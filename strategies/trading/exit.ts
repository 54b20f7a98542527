import { ONE, roundToStep, type Price, type Size } from '#base/money/index.ts';
import type { Depth } from '#markets/book.ts';
import type { Market } from '#markets/market.ts';
import type { OrderTerms, Outcome } from '#markets/order.ts';
import { describePrice } from '../wording.ts';
import { costOf, levelsFacing, snapPrice, worthOf } from './edge.ts';

export interface Holding {
  readonly market: Market;
  readonly depth: Depth;
  readonly outcome: Outcome;
  readonly size: Size;
}

/** An immediate sale of as much as the market lets us sell, down to `floor`. Undefined when nobody bids that much. */
export function saleDownTo({ market, depth, outcome, size }: Holding, floor: Price): OrderTerms | undefined {
  const best = levelsFacing({ outcome, side: 'sell' }, depth)[0]?.[0];
  const price = snapPrice(market, outcome, Math.max(1, floor), 'up');
  const sellable = roundToStep(size, market.sizeStep, 'down');
  if (best === undefined || price === undefined || sellable < market.minSize) return undefined;
  return price > best
    ? undefined
    : { marketId: market.id, outcome, side: 'sell', price, size: sellable, type: 'ioc' };
}

/**
 * Sells once a sale brings, after its fee, more than the forecast says the contracts are worth.
 * Short of that, the edge may be gone but leaving would pay the spread and a fee for nothing.
 */
export function exitFor(
  holding: Holding,
  probability: number,
  slippageMax: Price,
): { terms: OrderTerms; reason: string } | undefined {
  const { market, depth, outcome } = holding;
  const worth = worthOf(outcome, probability);
  // A sale at p pays the same fee as a purchase of the other outcome at 1 − p.
  const proceedsAt = (price: Price): Price => ONE - costOf(market.fees, ONE - price, 'taker');
  const bids = levelsFacing({ outcome, side: 'sell' }, depth).map(([price]) => price);
  const floor = bids.findLast((price) => price >= bids[0]! - slippageMax && proceedsAt(price) > worth);
  const terms = floor === undefined ? undefined : saleDownTo(holding, floor);
  if (!terms) return undefined;
  const brings = `a sale brings ${describePrice(proceedsAt(bids[0]!))} after its fee`;
  return {
    terms,
    reason: `The edge has gone: ${outcome.toUpperCase()} is valued at ${describePrice(worth)}, and ${brings}.`,
  };
}
