import type { Cash, Price, Size } from '#base/money/index.ts';
import type { Depth } from './book.ts';
import { feeFor, grossOf, ROUNDED_FILLS_MAX } from './fees.ts';
import type { Market } from './market.ts';
import { mirrorPrice, type OrderTerms, type Outcome } from './order.ts';

export interface LegTerms {
  readonly marketId: string;
  readonly outcome: Outcome;
  /** The worst price to pay, in the outcome's own terms. */
  readonly price: Price;
}

/** Purchases that are proposed, judged and approved as one. */
export interface BasketTerms {
  /** Each in a market of its own. */
  readonly legs: readonly LegTerms[];
  /** The most contracts bought in each leg. */
  readonly size: Size;
  /** The least that its author says one contract of every leg pays together. Exposure does not rely on it. */
  readonly payout: Price;
  /** The most that selling back what a missing leg leaves unhedged may lose, fees included. */
  readonly unwindLossMax: Cash;
}

export interface QuotedLeg extends LegTerms {
  readonly market: Market;
  readonly depth: Depth;
}

export function purchaseOf({ marketId, outcome, price }: LegTerms, size: Size): OrderTerms {
  return { marketId, outcome, side: 'buy', price, size, type: 'ioc' };
}

/** What taking contracts at one price costs, with the fee. */
export function takingCost({ fees }: Market, price: Price, size: Size): Cash {
  const fill = { side: 'buy', price, size, liquidity: 'taker' } as const;
  return grossOf(fill) + feeFor(fees, fill);
}

/** What selling contracts at one price brings, after the fee. */
export function saleProceeds({ fees }: Market, price: Price, size: Size): Cash {
  const fill = { side: 'sell', price, size, liquidity: 'taker' } as const;
  return grossOf(fill) - feeFor(fees, fill);
}

/** The most that a venue's rounding of each fill adds to one order. */
export function roundingOf({ fees }: Market): Cash {
  return fees.formula === 'kalshi' ? fees.cashStep * ROUNDED_FILLS_MAX : 0;
}

/** Contracts that nobody bids for bring nothing. */
function roundTripLoss({ market, depth, outcome, price }: QuotedLeg, size: Size): Cash {
  let loss = takingCost(market, price, size) + roundingOf(market);
  let unsold = size;
  for (const [yesPrice, bid] of outcome === 'yes' ? depth.bids : depth.asks) {
    if (unsold === 0) break;
    const sold = Math.min(unsold, bid);
    loss -= saleProceeds(market, mirrorPrice(outcome, yesPrice), sold);
    unsold -= sold;
  }
  return Math.max(0, loss);
}

/** What is lost if every leg but one fills at its worst price and is sold back into these books. The missing leg is the worst one to miss. */
export function missingLegLoss(legs: readonly QuotedLeg[], size: Size): Cash {
  const losses = legs.map((leg) => roundTripLoss(leg, size));
  return losses.reduce((sum, loss) => sum + loss, 0) - Math.min(...losses);
}
