import type { AccountRecords, RecordedFill, RecordedOrder } from '../common/control.ts';
import { decimalText, total, UNIT } from '../common/decimal.ts';
import { findToken } from './exchange/markets.ts';
import { isWorking } from './exchange/orders.ts';
import { legsOf } from './exchange/trades.ts';
import type { Leg, Order, State, Trade, Wallet } from './state.ts';

export function marketIdOf({ conditionId }: { readonly conditionId: string }): string {
  return `polymarket:${conditionId}`;
}

function statusOf(order: Order): RecordedOrder['status'] {
  if (isWorking(order)) return 'open';
  return order.status === 'MATCHED' ? 'filled' : 'cancelled';
}

/** A resting order can be met twice in one trade, both times at its own price and with no fee. */
function legsByOrder(trade: Trade): Leg[] {
  return [...Map.groupBy(legsOf(trade), ({ orderId }) => orderId).values()].map((same) => ({
    ...same[0]!,
    size: total(same.map(({ size }) => size)),
    cash: total(same.map(({ cash }) => cash)),
  }));
}

/** A taker's leg carries its limit, and its cash is rounded, so the average comes from the makers' prices. */
function averagePrice({ taker, makers }: Trade): bigint {
  const paid = makers.map(
    ({ outcome, price, size }) => size * (outcome === taker.outcome ? price : UNIT - price),
  );
  return (total(paid) + taker.size / 2n) / taker.size;
}

/** Cash and positions are the chain's, so they follow a fill once it is confirmed. A failed trade is no fill. */
export function recordsOf(state: State, wallet: Wallet): AccountRecords {
  const trades = state.trades.filter(({ status }) => status !== 'FAILED');
  const tradeIds = new Set(trades.map(({ id }) => id));
  return {
    cash: decimalText(wallet.chain.cash),
    positions: Object.entries(wallet.chain.tokens)
      .filter(([, size]) => size !== 0n)
      .map(([tokenId, size]) => {
        const { market, outcome } = findToken(state, tokenId)!;
        return { marketId: marketIdOf(market), outcome, size: decimalText(size) };
      }),
    orders: Object.values(state.orders)
      .filter(({ walletId }) => walletId === wallet.id)
      .map((order) => ({
        id: order.orderId,
        marketId: marketIdOf(order),
        status: statusOf(order),
        filled: decimalText(
          total(order.fills.map(({ tradeId, size }) => (tradeIds.has(tradeId) ? size : 0n))),
        ),
      })),
    fills: trades.flatMap((trade) =>
      legsByOrder(trade)
        .filter(({ walletId }) => walletId === wallet.id)
        .map((leg): RecordedFill => ({
          id: `${trade.id}:${leg.orderId}`,
          orderId: leg.orderId,
          marketId: marketIdOf(trade),
          outcome: leg.outcome,
          side: leg.side === 'BUY' ? 'buy' : 'sell',
          price: decimalText(leg.orderId === trade.taker.orderId ? averagePrice(trade) : leg.price),
          size: decimalText(leg.size),
          fee: decimalText(leg.fee),
        })),
    ),
  };
}
