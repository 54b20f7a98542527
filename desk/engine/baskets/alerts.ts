import { describeCash, formatSize } from '#base/money/index.ts';
import type { MarketBoard } from '#markets/board.ts';
import { venueNames, venueOf } from '#markets/venues.ts';
import { costOfPart, hedgedOf } from '#strategies/baskets/progress.ts';
import type { Batch } from '../batch.ts';
import type { DeskBasket } from './desk-basket.ts';

/** One sentence for each leg that holds more than the others. */
function unhedgedLegs({ row }: DeskBasket, board: MarketBoard): string[] {
  const hedged = hedgedOf(row.progress);
  return row.legs.flatMap(({ market, outcome }, index) => {
    const leg = row.progress[index]!;
    const excess = leg.matched - hedged;
    if (excess <= 0) return [];
    const title = board.get(market)?.market.title ?? market;
    const cost = leg.bought > 0 ? `, which cost ${describeCash(costOfPart(leg, excess))}` : '';
    return `Unhedged: ${formatSize(excess)} ${outcome.toUpperCase()} in ${title} at ${venueNames[venueOf(market)!]} (${market})${cost}.`;
  });
}

/** Tells a person what is unhedged, unless they have been told just that. `cause` says why the desk cannot act. */
export function alertUnhedged(basket: DeskBasket, cause: string, board: MarketBoard, batch: Batch): void {
  const { row, subject } = basket;
  const legs = unhedgedLegs(basket, board);
  const alert = legs.length > 0 ? legs.join(' ') : null;
  if (alert === row.alert) return;
  row.alert = alert;
  batch.baskets.add(basket);
  if (alert === null) return;
  const advice =
    row.status === 'stopped'
      ? 'The basket sends no more orders. Close what is unhedged on the Portfolio page, or buy the missing leg.'
      : 'The basket goes on once the order is resolved.';
  batch.record('baskets.alert', { subject, data: { reason: cause, alert } });
  batch.alerts.push({
    topic: 'breaches',
    title: 'A basket is unhedged',
    detail: alert,
    page: `/baskets/${row.id}`,
  });
  batch.tickets.push({
    title: 'A basket is unhedged',
    body: [cause, ...legs, advice].join('\n\n'),
    cause: subject,
  });
  batch.wake('risk', 'basket', subject);
}
