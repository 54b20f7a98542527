import { applyMatches, opposite, planMatches, quoteHouse, removeOrders } from '../../common/book.ts';
import type { BookSide, Depth, Match } from '../../common/book.ts';
import type { Micros } from '../../common/decimal.ts';
import type { MarketScript } from '../../common/market-scripts.ts';
import type { Stage } from '../../common/moving-markets.ts';
import type { Market, Venue } from '../state.ts';
import { listMarket } from './markets.ts';
import { houseParty, priced, recordTrade } from './matching.ts';
import { cancelOrder, workingOrders } from './orders.ts';
import { ofOutcome } from './outcomes.ts';

function recordHouseTaking(venue: Venue, market: Market, side: BookSide, matches: readonly Match[]): void {
  const worst = matches.at(-1)?.maker.price;
  if (worst === undefined) return;
  const house = houseParty(venue, side);
  recordTrade(venue, market, house, ofOutcome(house.outcome, worst), priced(house, matches));
}

export function quote(venue: Venue, market: Market, depth: Depth): void {
  const matches = quoteHouse(market.book, depth);
  for (const side of ['bid', 'ask'] as const) {
    const met = matches.filter(({ maker }) => maker.side === opposite(side));
    recordHouseTaking(venue, market, side, met);
  }
  venue.events.emit('book', market);
}

export function resolve(venue: Venue, market: Market, payout: Micros): void {
  for (const order of workingOrders(venue.state)) {
    if (order.conditionId === market.conditionId) cancelOrder(venue, order, 'CANCELED_MARKET_RESOLVED');
  }
  removeOrders(market.book, () => true);
  venue.events.emit('book', market);
  market.accepting = false;
  market.result = { payout, atMs: Math.min(venue.nowMs(), market.script.closesAtMs) };
  venue.events.emit('resolved', market);
}

export function stageOf(venue: Venue): Stage {
  const markets = (): Market[] => Object.values(venue.state.markets);
  const marketOf = ({ key }: MarketScript): Market => markets().find(({ script }) => script.key === key)!;
  return {
    list: (script) => listMarket(venue, script),
    unsettled: () => markets().flatMap(({ script, result }) => (result ? [] : [script])),
    quote(script, depth): void {
      const market = marketOf(script);
      if (market.accepting) quote(venue, market, depth);
    },
    trade(script, side, limit, size): void {
      const market = marketOf(script);
      if (!market.accepting) return;
      const matches = planMatches(market.book, side, limit, size);
      applyMatches(market.book, matches);
      recordHouseTaking(venue, market, side, matches);
    },
    settle: (script, payout) => resolve(venue, marketOf(script), payout),
  };
}
