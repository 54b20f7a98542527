import { planMatches } from '../common/book.ts';
import type { HandTrade } from '../common/control.ts';
import { decimal, total, UNIT } from '../common/decimal.ts';
import { refreshCache } from './chain/wallets.ts';
import { requireFunds } from './exchange/funds.ts';
import { execute, priced } from './exchange/matching.ts';
import { bookSideOf, ofOutcome } from './exchange/outcomes.ts';
import { advanceTrade } from './exchange/trades.ts';
import { hexOf, uuidOf } from './ids.ts';
import type { Market, Order, Party, Venue, Wallet } from './state.ts';

/** Trades through the site's own API key, and confirms at once. */
export function tradeByHand(venue: Venue, wallet: Wallet, market: Market, hand: HandTrade): void {
  const { state } = venue;
  const party: Party = {
    orderId: `0x${hexOf('site', state.world.originMs, ++state.serial)}`,
    walletId: wallet.id,
    apiKey: uuidOf('site', wallet.id),
    address: wallet.addresses[0]!,
    outcome: hand.outcome,
    side: hand.side === 'buy' ? 'BUY' : 'SELL',
  };
  const side = bookSideOf(party);
  const matches = priced(
    party,
    planMatches(market.book, side, side === 'bid' ? UNIT : 0n, decimal(hand.size)),
  );
  const worst = matches.at(-1)?.maker.price;
  if (worst === undefined) throw new RangeError(`${hand.marketId} has no orders to trade with.`);
  const order: Order = {
    ...party,
    conditionId: market.conditionId,
    type: 'GTC',
    price: ofOutcome(hand.outcome, worst),
    limit: ofOutcome(hand.outcome, worst),
    shares: total(matches.map(({ size }) => size)),
    cash: total(matches.map(({ cash }) => cash)),
    expirationSeconds: 0,
    createdAtMs: venue.nowMs(),
    fills: [],
    status: 'LIVE',
  };
  refreshCache(wallet, hand.side === 'buy' ? undefined : market.tokens[hand.outcome]);
  requireFunds(state, market, order, true);
  state.orders[order.orderId] = order;
  const execution = execute(venue, market, order);
  if ('trade' in execution && execution.trade) advanceTrade(venue, execution.trade, Infinity);
}
