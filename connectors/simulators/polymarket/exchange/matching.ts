import { applyMatches, crossedBy, HOUSE, planMatches, rest } from '../../common/book.ts';
import type { BookSide, Match } from '../../common/book.ts';
import { divide, least, times, total, UNIT, type Micros } from '../../common/decimal.ts';
import { hexOf, uuidOf } from '../ids.ts';
import type { Leg, Market, Order, Party, Trade, Venue } from '../state.ts';
import { isImmediate, targetsCash } from './amounts.ts';
import { takerFee } from './fees.ts';
import { cancelOrder, finish } from './orders.ts';
import { bookSideOf, ofOutcome } from './outcomes.ts';
import { legsOf } from './trades.ts';

/** `cash` is what the taker pays or receives. */
export interface PricedMatch extends Match {
  readonly cash: Micros;
}

export type Execution = { readonly trade: Trade | undefined } | { readonly killed: string };

const killTexts = {
  FOK: "order couldn't be fully filled. FOK orders are fully filled or killed.",
  FAK: 'no orders found to match with FAK order. FAK orders are partially filled or killed if no match is found.',
};

/** The house only ever buys, YES to bid and NO to ask, so that many matches are complementary. */
export function houseParty(venue: Venue, side: BookSide): Party {
  return {
    orderId: `0x${hexOf(HOUSE, venue.state.world.originMs, ++venue.state.serial)}`,
    walletId: HOUSE,
    apiKey: uuidOf(HOUSE),
    address: `0x${hexOf(HOUSE).slice(0, 40)}`,
    outcome: side === 'bid' ? 'yes' : 'no',
    side: 'BUY',
  };
}

export function priced({ outcome }: Party, matches: readonly Match[]): PricedMatch[] {
  return matches.map((match) => ({
    ...match,
    cash: times(ofOutcome(outcome, match.maker.price), match.size, 'down'),
  }));
}

export function planOrder({ book }: Market, order: Order): PricedMatch[] {
  const side = bookSideOf(order);
  const limit = ofOutcome(order.outcome, order.limit);
  if (!targetsCash(order)) return priced(order, planMatches(book, side, limit, order.shares));

  const matches: PricedMatch[] = [];
  let unspent = order.cash;
  for (const maker of crossedBy(book, side, limit)) {
    if (unspent === 0n) break;
    const price = ofOutcome(order.outcome, maker.price);
    // Real fills round the shares up, which is where the six decimals of dust come from.
    const size = least(maker.remaining, divide(unspent * UNIT, price, 'up'));
    const cash = least(unspent, times(price, size, 'down'));
    matches.push({ maker, size, cash });
    unspent -= cash;
  }
  return matches;
}

/** Matches an admitted order, and rests or drops what is left of it. */
export function execute(venue: Venue, market: Market, order: Order): Execution {
  const matches = planOrder(market, order);
  const filled = total(matches.map(({ size }) => size));
  const isComplete = targetsCash(order)
    ? total(matches.map(({ cash }) => cash)) === order.cash
    : filled === order.shares;
  if ((order.type === 'FOK' && !isComplete) || (order.type === 'FAK' && filled === 0n)) {
    cancelOrder(venue, order, 'CANCELED', killTexts[order.type]);
    return { killed: killTexts[order.type] };
  }

  order.status = 'LIVE';
  if (!isImmediate(order.type)) venue.events.emit('order', order, 'PLACEMENT');
  applyMatches(market.book, matches);
  if (isComplete) finish(venue, order, 'MATCHED');
  else if (!isImmediate(order.type)) {
    const price = ofOutcome(order.outcome, order.price);
    const remaining = order.shares - filled;
    rest(market.book, {
      id: order.orderId,
      owner: order.walletId,
      side: bookSideOf(order),
      price,
      remaining,
    });
  }
  const trade = filled > 0n ? recordTrade(venue, market, order, order.price, matches) : undefined;
  if (!isComplete && isImmediate(order.type)) cancelOrder(venue, order);
  venue.events.emit('book', market);
  return { trade };
}

/** Records and announces matches that are already applied to the book. */
export function recordTrade(
  venue: Venue,
  market: Market,
  taker: Party,
  limit: Micros,
  matches: readonly PricedMatch[],
): Trade {
  const { state, events } = venue;
  const makers = matches.map(({ maker, size, cash }): Leg => {
    const party = state.orders[maker.id] ?? houseParty(venue, maker.side);
    return {
      ...partyOf(party),
      price: ofOutcome(party.outcome, maker.price),
      size,
      // A pair of opposite shares is minted from, or merged into, exactly one dollar.
      cash: party.outcome === taker.outcome ? cash : size - cash,
      fee: 0n,
    };
  });
  const hasWallet = [taker, ...makers].some(({ walletId }) => walletId !== HOUSE);
  const atMs = venue.nowMs();
  const trade: Trade = {
    id: uuidOf('trade', state.world.originMs, ++state.serial),
    conditionId: market.conditionId,
    taker: {
      ...partyOf(taker),
      price: limit,
      size: total(matches.map(({ size }) => size)),
      cash: total(matches.map(({ cash }) => cash)),
      fee: takerFee(market.feeRate, makers),
    },
    makers,
    matchedAtMs: atMs,
    isDoomed: hasWallet && venue.faults.strikes('failedTrade'),
    status: 'MATCHED_NOT_BROADCASTED',
    updatedAtMs: atMs,
  };
  market.lastPrice = matches.at(-1)!.maker.price;
  events.emit('matched', market, trade);
  if (!hasWallet) return trade;

  state.trades.push(trade);
  for (const { maker } of matches) {
    const order = state.orders[maker.id];
    if (order && maker.remaining === 0n) finish(venue, order, 'MATCHED');
  }
  for (const { orderId, size } of legsOf(trade)) {
    const order = state.orders[orderId];
    order?.fills.push({ tradeId: trade.id, size, atMs });
    if (order && !isImmediate(order.type)) events.emit('order', order, 'UPDATE');
  }
  events.emit('trade', trade);
  return trade;
}

function partyOf({ orderId, walletId, apiKey, address, outcome, side }: Party): Party {
  return { orderId, walletId, apiKey, address, outcome, side };
}
