import { describeCash, ONE, type Cash } from '#base/money/index.ts';
import { bookSideOf, type Fill } from '#markets/order.ts';
import type { Estimate } from '#strategies/scoring/bootstrap.ts';
import { beatsChance, edge, EVENTS_MIN, noEdge, tooFewEvents } from '#strategies/scoring/verdict.ts';
import type { EdgeVerdict } from '#strategies/scoring/verdict.ts';
import type { Baskets } from './baskets.ts';

export interface Trading {
  readonly events: number;
  /** In all, after fees. Null when nothing filled. */
  readonly profit: Estimate | null;
  readonly luck: Cash;
}

/**
 * The standard deviation that outcomes alone give the profit of these fills, if their prices were right. The
 * bets in one event are taken to win or lose together, as YES on a team and NO on its rival do.
 */
export function luckIn(
  fills: readonly Fill[],
  eventByMarket: ReadonlyMap<string, string>,
  baskets: Baskets['unproven'] = [],
): Cash {
  const luckByEvent = new Map<string, number>();
  const add = (marketId: string, luck: Cash): void => {
    const eventId = eventByMarket.get(marketId)!;
    luckByEvent.set(eventId, (luckByEvent.get(eventId) ?? 0) + luck);
  };
  for (const { marketId, luck } of baskets) add(marketId, luck);
  for (const [id, inMarket] of Map.groupBy(fills, ({ marketId }) => marketId)) {
    const swings = inMarket.map(
      (fill) =>
        ((bookSideOf(fill) === 'bid' ? 1 : -1) * fill.size * Math.sqrt(fill.price * (ONE - fill.price))) /
        ONE,
    );
    add(id, Math.abs(swings.reduce((a, b) => a + b)));
  }
  return Math.sqrt(luckByEvent.values().reduce((sum, luck) => sum + luck ** 2, 0));
}

const adding = (verdict: EdgeVerdict, more: string): EdgeVerdict => ({
  ...verdict,
  sentence: `${verdict.sentence} ${more}`,
});

/** Profit decides where enough was traded, and the forecasts' scores where it was not. */
export function judgeBacktest(forecasts: EdgeVerdict, { events, profit, luck }: Trading): EdgeVerdict {
  if (!profit) {
    const unknown = forecasts.edge ? ', so it is not known whether that outlasts the spread and fees' : '';
    return adding(forecasts, `Nothing was traded${unknown}.`);
  }
  const amount = describeCash(Math.abs(profit.value));
  const over = `over ${events.toLocaleString('en-US')} ${events === 1 ? 'event' : 'events'}`;
  if (events >= EVENTS_MIN && beatsChance(profit, luck))
    return edge(`${over}, the trades made ${amount} after fees, which is more than chance would`);
  if (events < EVENTS_MIN && profit.value > 0) {
    return forecasts.edge
      ? adding(forecasts, `The trades made ${amount}, but in too few events to confirm it.`)
      : adding(tooFewEvents(events, 'trades'), `The profit of ${amount} may be luck.`);
  }
  const verdict = noEdge(
    profit.value > 0
      ? `${over}, the trades made ${amount} after fees, which chance could explain`
      : `${over}, the trades lost ${amount} after fees`,
  );
  return forecasts.edge ? adding(verdict, "The forecasts did beat the market's price.") : verdict;
}
