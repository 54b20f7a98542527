import { mulDiv, type Cash, type Size } from '#base/money/index.ts';
import type { Side } from '#markets/order.ts';

/** One of the orders that a leg has sent. */
export interface LegOrder {
  readonly side: Side;
  /** Confirmed fills only. */
  readonly filled: Size;
  /** What those cost with their fees or, for a sale, brought after them. */
  readonly cash: Cash;
  /** Matched, but the venue may still void it. */
  readonly provisional: Size;
  /** More of it may match, or its fate is unknown. */
  readonly isLive: boolean;
}

/** What a leg's orders add up to. */
export interface LegProgress {
  readonly bought: Size;
  readonly cost: Cash;
  readonly sold: Size;
  readonly proceeds: Cash;
  /** Bought less sold, counting provisional fills as made. */
  readonly matched: Size;
}

export function progressOf(orders: readonly LegOrder[]): LegProgress {
  const progress = { bought: 0, cost: 0, sold: 0, proceeds: 0, matched: 0 };
  for (const { side, filled, cash, provisional } of orders) {
    progress[side === 'buy' ? 'bought' : 'sold'] += filled;
    progress[side === 'buy' ? 'cost' : 'proceeds'] += cash;
    progress.matched += (side === 'buy' ? 1 : -1) * (filled + provisional);
  }
  return progress;
}

/** The contracts that every leg has. */
export function hedgedOf(legs: readonly LegProgress[]): Size {
  return legs.length === 0 ? 0 : Math.min(...legs.map(({ matched }) => matched));
}

/** At the leg's average price, with fees. */
export function costOfPart({ bought, cost }: LegProgress, size: Size): Cash {
  return bought === 0 ? 0 : mulDiv(cost, size, bought, 'up');
}

/** What selling back has lost so far, fees included. A gain is negative. */
export function unwindLossOf(legs: readonly LegProgress[]): Cash {
  return legs.reduce((loss, leg) => loss + costOfPart(leg, leg.sold) - leg.proceeds, 0);
}
