import { ONE } from '#base/money/index.ts';
import { quoted, readFields } from '../../frames/fields.ts';
import { idOf, readTicker, secondsOf } from '../api/fields.ts';
import type { Followed } from '../markets/followed.ts';
import type { Portfolio } from './portfolio.ts';
import { readFill, readOrder } from './records.ts';
import { readEach, type Reporter } from './reporter.ts';

/** A list costs as much of the rate limit as this many single reads, and a new engine knows no order's id. */
const ORDERS_READ_SINGLY_MAX = 5;

export function readSettlement(value: unknown): { readonly marketId: string; readonly result: unknown } {
  const row = readFields('a settlement', value);
  return { marketId: idOf(readTicker('ticker', row.ticker)), result: row.market_result };
}

/** Reports all that it can read, and then throws if there was anything that it could not. */
export async function backfill(
  { portfolio, reporter, followed }: { portfolio: Portfolio; reporter: Reporter; followed: Followed },
  sinceMs: number,
): Promise<void> {
  // Read before the fills and told after them, so that no market settles ahead of its last fill.
  const settlementRows = await portfolio.list('settlements', { min_ts: secondsOf(sinceMs) });
  const settlements = readEach('settlements', settlementRows, readSettlement);

  const orders = readEach('orders', await portfolio.list('orders', { status: 'resting' }), readOrder);
  for (const record of orders.items) reporter.order(record);

  const fills = readEach('fills', await portfolio.since('fills', sinceMs), readFill);
  const strangers = new Set(fills.items.map((fill) => fill.venueOrderId).filter((id) => !reporter.knows(id)));
  if (strangers.size > ORDERS_READ_SINGLY_MAX) {
    const listed = await portfolio.list('orders', { min_ts: secondsOf(sinceMs) });
    for (const order of readEach('orders', listed, readOrder).items) reporter.learn(order);
  }
  for (const fill of fills.items.reverse().sort((a, b) => a.atMs - b.atMs)) {
    if (fill.atMs < secondsOf(sinceMs) * 1_000) continue;
    // Without our id, the fill of an order whose reply was lost would look like a trade made by hand.
    const order = reporter.knows(fill.venueOrderId) ? undefined : await portfolio.order(fill.venueOrderId);
    if (order) reporter.learn(order);
    reporter.fill(fill);
  }

  const unpriced: string[] = [];
  for (const { marketId, result } of settlements.items) {
    if (result === 'yes' || result === 'no') followed.settle(marketId, result === 'yes' ? ONE : 0);
    else if (result !== 'scalar') followed.noteUnknownResult(marketId, quoted(result));
    if (followed.marketOf(marketId)) unpriced.push(marketId);
  }
  // A settlement gives a scalar payout only in whole cents. The market gives it exactly.
  if (unpriced.length > 0) await followed.refresh(unpriced);

  const failure = fills.failure ?? orders.failure ?? settlements.failure;
  if (failure) throw failure;
}
