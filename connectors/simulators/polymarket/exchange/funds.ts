import { least, times, total, type Micros } from '../../common/decimal.ts';
import { spendersOf } from '../chain/addresses.ts';
import { badRequest } from '../errors.ts';
import type { Market, Order, Party, State } from '../state.ts';
import { takerFee } from './fees.ts';
import { sizeMatched, workingOrders } from './orders.ts';
import { isFinal, legsOf } from './trades.ts';

/** Open orders, unsettled trades and this order with its fee must fit in what the cache shows. */
export function requireFunds(state: State, market: Market, order: Order, isTaking: boolean): void {
  const { chain, cache } = state.wallets[order.walletId]!;
  const isBuy = order.side === 'BUY';
  const competes = (party: Party, conditionId: string): boolean =>
    party.walletId === order.walletId &&
    party.side === order.side &&
    (isBuy || (conditionId === order.conditionId && party.outcome === order.outcome));
  const unfilled = (other: Order): Micros => other.shares - sizeMatched(other);

  const open = total(
    workingOrders(state)
      .filter((other) => competes(other, other.conditionId))
      .map((other) => (isBuy ? times(other.price, unfilled(other), 'up') : unfilled(other))),
  );
  const unsettled = total(
    state.trades
      .filter((trade) => !isFinal(trade))
      .flatMap((trade) => legsOf(trade).filter((leg) => competes(leg, trade.conditionId)))
      .map((leg) => (isBuy ? leg.cash + leg.fee : leg.size)),
  );
  const fee = isTaking ? takerFee(market.feeRate, [{ price: order.price, size: order.shares }]) : 0n;
  const sums = `sum of matched orders: ${unsettled}, order amount (inc. fees): `;
  const wanted = isBuy ? order.cash + fee : order.shares;

  const unapproved = [...chain.unapproved, ...cache.unapproved];
  const spender = spendersOf(market).find((address) => unapproved.includes(address.toLowerCase()));
  if (spender) {
    throw badRequest(
      `not enough balance / allowance: the allowance is not enough -> spender: ${spender}, allowance: 0, ${sums}${wanted}`,
    );
  }
  const tokenId = market.tokens[order.outcome];
  const balance = isBuy
    ? least(chain.cash, cache.cash)
    : least(chain.tokens[tokenId] ?? 0n, cache.tokens[tokenId] ?? 0n);
  if (open + unsettled + wanted > balance) {
    throw badRequest(
      `not enough balance / allowance: the balance is not enough -> balance: ${balance}, sum of active orders: ${open}, ${sums}${wanted}`,
    );
  }
}
