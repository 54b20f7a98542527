import { ONE } from '#base/money/index.ts';
import { practiceFeed } from '#connectors/practice/index.ts';
import { marketWithDefaults } from '#markets/market.ts';
import { venueOf } from '#markets/venues.ts';
import { runBacktest } from './backtest.ts';

export const START_MS = Date.UTC(2026, 4, 4);
export const [MINUTE, HOUR, DAY] = [60, 3_600, 86_400];

const exact = (amount) => Math.round(amount * ONE);
export const msAt = (second) => START_MS + second * 1_000;
export const isoAt = (second) => new Date(msAt(second)).toISOString();

export const listed = (second, marketId, terms = {}) => ({
  ...{ kind: 'listed', atMs: msAt(second), marketId },
  market: marketWithDefaults(marketId, venueOf(marketId), terms),
});

export const quote = (second, marketId, bid, ask, { size = 10_000, sampled = true } = {}) => ({
  ...{ kind: 'snapshot', atMs: msAt(second), marketId, sampled },
  ...{ bids: [[exact(bid), exact(size)]], asks: [[exact(ask), exact(size)]] },
});

export const traded = (second, marketId, price, size = 0) => ({
  ...{ kind: 'trade', atMs: msAt(second), marketId, price: exact(price), size: exact(size) },
});

export const settled = (second, marketId, payout) => ({
  ...{ kind: 'settled', atMs: msAt(second), marketId, payout: exact(payout), source: 'recorded' },
});

/** Lists the markets that the events do not. */
export function feedOf(events, batchSize = 3) {
  const seen = new Set();
  const all = events
    .toSorted((a, b) => a.atMs - b.atMs)
    .flatMap((event) => {
      const isNew = event.marketId && !seen.has(event.marketId) && seen.add(event.marketId);
      return isNew && event.kind !== 'listed'
        ? [listed((event.atMs - START_MS) / 1_000, event.marketId), event]
        : event;
    });
  return {
    async *[Symbol.asyncIterator]() {
      for (let index = 0; index < all.length; index += batchSize) yield all.slice(index, index + batchSize);
    },
  };
}

export const saying = (probabilityOf, more = {}) => ({
  name: 'test',
  ...more,
  price(input) {
    const probability = typeof probabilityOf === 'function' ? probabilityOf(input) : probabilityOf;
    return probability === undefined ? undefined : { probability, reason: 'A test.' };
  },
});

export async function resultOf(events, strategy, { params, sweep, ...plan } = {}) {
  return (await runBacktest({ feed: feedOf(events), model: { strategy, params, sweep }, ...plan })).result;
}

/** Everything that a strategy is shown, in order. */
export async function inputsIn(events, plan) {
  const inputs = [];
  await resultOf(
    events,
    saying((input) => void inputs.push(input)),
    plan,
  );
  return inputs;
}

/** One market a day, quoted twice at 48 to 50 cents and then settled. */
export const dailyMarkets = (days, payoutOn, { size = 400 } = {}) =>
  Array.from({ length: days }, (_, day) => [
    quote(day * DAY, `kalshi:D${day}`, 0.48, 0.5, { size }),
    quote(day * DAY + MINUTE, `kalshi:D${day}`, 0.48, 0.5, { size }),
    settled(day * DAY + HOUR, `kalshi:D${day}`, payoutOn(day)),
  ]).flat();

/** The practice markets, which have depth, trades, news and results. */
export async function practiceEvents(hours) {
  const events = [];
  for await (const batch of practiceFeed({ seed: 3, startMs: START_MS })) {
    events.push(...batch);
    if (batch.at(-1).atMs > msAt(hours * HOUR)) return events;
  }
}
