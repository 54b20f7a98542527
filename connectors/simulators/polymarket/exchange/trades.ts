import type { Micros } from '../../common/decimal.ts';
import type { Leg, Trade, TradeStatus, Venue } from '../state.ts';

const toSuccess: readonly TradeStatus[] = ['MATCHED_NOT_BROADCASTED', 'MATCHED', 'MINED', 'CONFIRMED'];
const toFailure: readonly TradeStatus[] = ['MATCHED_NOT_BROADCASTED', 'MATCHED', 'RETRYING', 'FAILED'];

export function isFinal({ status }: Trade): boolean {
  return status === 'CONFIRMED' || status === 'FAILED';
}

export function legsOf({ taker, makers }: Trade): Leg[] {
  return [taker, ...makers];
}

/** What a leg does to its wallet. */
export function changeOf({ side, cash, size, fee }: Leg): { cash: Micros; shares: Micros } {
  return side === 'BUY' ? { cash: -cash - fee, shares: size } : { cash: cash - fee, shares: -size };
}

/** Takes the trade through every status that is due. Money moves only when it is confirmed. */
export function advanceTrade(venue: Venue, trade: Trade, elapsedMs: number): void {
  const statuses = trade.isDoomed ? toFailure : toSuccess;
  for (let step = statuses.indexOf(trade.status) + 1; step < statuses.length; step++) {
    if (elapsedMs < (venue.conditions.confirmMs * step) / (statuses.length - 1)) return;
    trade.status = statuses[step]!;
    trade.updatedAtMs = venue.nowMs();
    if (trade.status === 'CONFIRMED') moveMoney(venue, trade);
    venue.events.emit('trade', trade);
  }
}

function moveMoney({ state }: Venue, trade: Trade): void {
  for (const leg of legsOf(trade)) {
    const wallet = state.wallets[leg.walletId];
    if (!wallet) continue;
    const { chain, cache } = wallet;
    const tokenId = state.markets[trade.conditionId]!.tokens[leg.outcome];
    const { cash, shares } = changeOf(leg);
    chain.cash += cash;
    cache.cash += cash;
    chain.tokens[tokenId] = (chain.tokens[tokenId] ?? 0n) + shares;
    // The cache knows nothing of a token until it has been asked to update it once.
    if (tokenId in cache.tokens) cache.tokens[tokenId] = chain.tokens[tokenId];
  }
}
