import { valueOf, type Cash, type Price } from '#base/money/index.ts';
import type { Depth } from '#markets/book.ts';
import { feeFor, grossOf, type Execution, type FeeSchedule } from '#markets/fees.ts';
import { mirrorPrice, rests, type OrderTerms } from '#markets/order.ts';

type Terms = Pick<OrderTerms, 'outcome' | 'side' | 'price' | 'size' | 'type'>;

/** What the order would have taken from the book that it was judged on. What it would have left resting counts as filled. */
export function executionsOn(
  { bids, asks }: Depth,
  { outcome, side, price: limit, size, type }: Terms,
): Execution[] {
  const executions: Execution[] = [];
  let left = size;
  for (const [yesPrice, offered] of (side === 'buy') === (outcome === 'yes') ? asks : bids) {
    const price = mirrorPrice(outcome, yesPrice);
    if (left === 0 || (side === 'buy' ? price > limit : price < limit)) break;
    const taken = Math.min(left, offered);
    executions.push({ side, price, size: taken, liquidity: 'taker' });
    left -= taken;
  }
  if (left > 0 && type === 'fok') return [];
  return left > 0 && rests(type)
    ? [...executions, { side, price: limit, size: left, liquidity: 'maker' }]
    : executions;
}

/** A purchase is held to settlement, and a sale is set against having held on. `payout` is what its outcome paid. */
export function profitAt(payout: Price, execution: Omit<Execution, 'liquidity'>, fee: Cash): Cash {
  const gain = valueOf(execution.size, payout, 'down') - grossOf(execution);
  return (execution.side === 'buy' ? gain : -gain) - fee;
}

export function hypotheticalProfit(executions: readonly Execution[], payout: Price, fees: FeeSchedule): Cash {
  return executions.reduce((sum, each) => sum + profitAt(payout, each, feeFor(fees, each)), 0);
}
