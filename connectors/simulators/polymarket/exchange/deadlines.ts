import { redeem } from '../chain/wallets.ts';
import type { Venue } from '../state.ts';
import { execute } from './matching.ts';
import { cancelOrder, workingOrders } from './orders.ts';
import { advanceTrade, isFinal } from './trades.ts';

const EXPIRY_EARLY_MS = 60_000;

/** Does whatever has fallen due. Deadlines are kept in the state and not in timers, so they survive a restart. */
export function meetDeadlines(venue: Venue): void {
  const { state, conditions } = venue;
  const nowMs = venue.nowMs();
  const silentKeys = new Set<string>();
  for (const key of Object.values(state.keys)) {
    if (!key.heartbeat || nowMs - key.heartbeat.atMs < conditions.heartbeatMs) continue;
    delete key.heartbeat;
    silentKeys.add(key.apiKey);
  }

  for (const order of workingOrders(state)) {
    const market = state.markets[order.conditionId]!;
    const hasExpired = order.type === 'GTD' && nowMs >= order.expirationSeconds * 1_000 - EXPIRY_EARLY_MS;
    if (order.status === 'LIVE' && (hasExpired || silentKeys.has(order.apiKey))) cancelOrder(venue, order);
    if (order.status !== 'DELAYED' || nowMs < order.createdAtMs + market.delaySeconds * 1_000) continue;
    if (market.accepting) execute(venue, market, order);
    else cancelOrder(venue, order, 'INVALID');
  }

  for (const trade of state.trades) {
    if (!isFinal(trade)) advanceTrade(venue, trade, nowMs - trade.matchedAtMs);
  }
}

/** Whether any wallet was paid. */
export function redeemDue(venue: Venue): boolean {
  const { markets, wallets } = venue.state;
  const dueMs = venue.nowMs() - (venue.conditions.redeemAfterMs ?? Infinity);
  return Object.values(markets)
    .filter(({ result }) => result && result.atMs <= dueMs)
    .flatMap((market) => Object.values(wallets).map((wallet) => redeem(wallet, market)))
    .includes(true);
}
