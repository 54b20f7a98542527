import type { Price } from '#base/money/index.ts';
import type { Depth } from '#markets/book.ts';
import type { Liquidity } from '#markets/fees.ts';
import type { Market } from '#markets/market.ts';
import { rests, type OrderTerms } from '#markets/order.ts';
import { describePrice } from '../wording.ts';
import { costOf, levelsFacing, worthOf } from './edge.ts';

export interface UpkeepFacts {
  /** A resting order, or any order that waits for approval. */
  readonly order: Pick<OrderTerms, 'outcome' | 'side' | 'price' | 'type'>;
  readonly market: Pick<Market, 'fees'>;
  readonly depth: Depth;
  /** The latest from the strategy behind the order. Without one, only the price is checked. */
  readonly probability: number | undefined;
  /** The forecast that a resting order was priced on, and how far it may move. */
  readonly placedOn?: { readonly probability: number; readonly moveMax: Price } | undefined;
}

export type Upkeep =
  | { readonly action: 'keep'; readonly reason: string }
  | {
      readonly action: 'withdraw';
      readonly code: 'edge_gone' | 'market_moved' | 'forecast_moved';
      readonly reason: string;
    };

export function reviewOrder(facts: UpkeepFacts): Upkeep {
  const { order, depth } = facts;
  if (rests(order.type)) return reviewResting(facts);
  // An empty book is a gap in the feed rather than a move, and the gate judges an approved order again.
  if (depth.bids.length === 0 && depth.asks.length === 0) return reviewEdge(facts, order.price, 'taker');

  const best = levelsFacing(order, depth)[0]?.[0];
  if (best !== undefined && (order.side === 'buy' ? best <= order.price : best >= order.price)) {
    return reviewEdge(facts, best, 'taker');
  }
  const now = best === undefined ? 'has no quote' : `is at ${describePrice(best)}`;
  const reason = `${order.outcome.toUpperCase()} ${now}, so an order at ${describePrice(order.price)} would not fill.`;
  return { action: 'withdraw', code: 'market_moved', reason };
}

function reviewResting(facts: UpkeepFacts): Upkeep {
  const { order, probability, placedOn } = facts;
  const upkeep = reviewEdge(facts, order.price, 'maker');
  if (upkeep.action === 'withdraw' || probability === undefined || !placedOn) return upkeep;
  const [then, now] = [worthOf(order.outcome, placedOn.probability), worthOf(order.outcome, probability)];
  if (Math.abs(now - then) <= placedOn.moveMax) return upkeep;
  const reason = `${order.outcome.toUpperCase()} was valued at ${describePrice(then)} and is now at ${describePrice(now)}.`;
  return { action: 'withdraw', code: 'forecast_moved', reason };
}

/** Any edge keeps an order, though opening one takes more, so that a wavering forecast causes no churn. */
function reviewEdge({ order, market, probability }: UpkeepFacts, price: Price, liquidity: Liquidity): Upkeep {
  if (order.side === 'sell') return { action: 'keep', reason: 'A sale closes a holding and needs no edge.' };
  if (probability === undefined) return { action: 'keep', reason: 'No forecast speaks against it.' };
  const worth = worthOf(order.outcome, probability);
  const cost = costOf(market.fees, price, liquidity);
  const reason = `${order.outcome.toUpperCase()} is forecast at ${describePrice(worth)} and costs ${describePrice(cost)} with its fee.`;
  return worth > cost ? { action: 'keep', reason } : { action: 'withdraw', code: 'edge_gone', reason };
}
