import { decimalText } from '../common/decimal.ts';
import { sizeMatched } from './exchange/orders.ts';
import { outcomeLabels } from './exchange/outcomes.ts';
import { hexOf } from './ids.ts';
import type { Leg, Order, State, Trade } from './state.ts';

export type Wire = Record<string, unknown>;

export function secondsOf(atMs: number): number {
  return Math.floor(atMs / 1_000);
}

export function transactionHashOf({ id }: Trade): string {
  return `0x${hexOf('transaction', id)}`;
}

export function wireOrder(state: State, order: Order): Wire {
  return {
    id: order.orderId,
    status: order.status,
    owner: order.apiKey,
    maker_address: order.address,
    market: order.conditionId,
    asset_id: state.markets[order.conditionId]!.tokens[order.outcome],
    side: order.side,
    original_size: decimalText(order.shares),
    size_matched: decimalText(sizeMatched(order)),
    price: decimalText(order.price),
    outcome: outcomeLabels[order.outcome],
    expiration: String(order.expirationSeconds),
    order_type: order.type,
    associate_trades: order.fills.map(({ tradeId }) => tradeId),
    created_at: secondsOf(order.createdAtMs),
  };
}

/** The trade as this signer is told of it: not at all, once, or twice when it traded with itself. */
export function tradeViews(state: State, trade: Trade, signer: string): Wire[] {
  const { taker, makers } = trade;
  const { tokens } = state.markets[trade.conditionId]!;
  const isOwn = ({ walletId }: Leg): boolean => state.wallets[walletId]?.signer === signer;
  const termsOf = (leg: Leg): Wire => ({
    owner: leg.apiKey,
    maker_address: leg.address,
    asset_id: tokens[leg.outcome],
    side: leg.side,
    price: decimalText(leg.price),
    outcome: outcomeLabels[leg.outcome],
  });
  const roles = [...(isOwn(taker) ? ['TAKER'] : []), ...(makers.some(isOwn) ? ['MAKER'] : [])];
  return roles.map((role) => ({
    id: trade.id,
    taker_order_id: taker.orderId,
    market: trade.conditionId,
    ...termsOf(taker),
    size: decimalText(taker.size),
    fee_rate_bps: '0',
    status: trade.status,
    match_time: String(secondsOf(trade.matchedAtMs)),
    last_update: String(secondsOf(trade.updatedAtMs)),
    bucket_index: 0,
    ...(trade.status !== 'MATCHED_NOT_BROADCASTED' && { transaction_hash: transactionHashOf(trade) }),
    maker_orders: makers.map((leg) => ({
      order_id: leg.orderId,
      ...termsOf(leg),
      matched_amount: decimalText(leg.size),
      fee_rate_bps: '',
    })),
    trader_side: role,
  }));
}
