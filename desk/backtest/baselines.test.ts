import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ONE } from '#base/money/index.ts';
import { openRecordings } from '#connectors/recordings/index.ts';
import { midOf } from '#markets/book.ts';
import { describeNeeding, sharedPath } from '#testing/needs.ts';
import { saying } from './backtest.fixtures.ts';
import { runBacktest } from './backtest.ts';

const HOUR_MS = 3_600_000;
const resolved = (name) => sharedPath('data/resolved', name);

const pricesOf = ({ bids, asks }) => [bids[0]?.[0], asks[0]?.[0]];

/** The moment at which each baseline takes a market's price, from its quotes and its end. */
const horizons = {
  'kalshi-sports-2026-07': (quotes, endMs) =>
    quotes.findLast(
      (quote) =>
        quote.atMs <= endMs - 6 * HOUR_MS &&
        quote.atMs >= endMs - 30 * HOUR_MS &&
        midOf(...pricesOf(quote)) !== undefined,
    )?.atMs,
  'polymarket-us-2026-07'(quotes, endMs) {
    const quote = quotes.findLast(({ atMs }) => atMs <= endMs - 6 * HOUR_MS);
    const [bid, ask] = quote ? pricesOf(quote) : [];
    return ask - bid >= 0 && ask - bid <= 0.1 * ONE ? endMs - 6 * HOUR_MS : undefined;
  },
};

/** A forecast for each market at its horizon. The backtest itself finds the mid and the result. */
function forecastsAt(horizon, events) {
  const quotes = Map.groupBy(
    events.filter(({ kind }) => kind === 'snapshot'),
    ({ marketId }) => marketId,
  );
  return events
    .filter(({ kind }) => kind === 'settled')
    .map(({ marketId, atMs }) => ({
      marketId,
      atMs: horizon(quotes.get(marketId) ?? [], atMs),
      probability: 0.5,
    }))
    .filter(({ atMs }) => atMs !== undefined)
    .sort((a, b) => a.atMs - b.atMs);
}

describeNeeding(['shared'], "the market's own Brier score", () => {
  const baselines = JSON.parse(readFileSync(resolved('baselines.json'), 'utf8'));

  test.each([
    ['kalshi-sports-2026-07', '/quotes.csv.gz'],
    ['polymarket-us-2026-07', '/quotes.csv.gz'],
    ['polymarket-sports-closes', '.csv.gz'],
    ['polymarket-forecastbench', '.jsonl.gz'],
  ])('on %s is the published one', { timeout: 120_000 }, async (name, ending) => {
    const feed = await Array.fromAsync(openRecordings([resolved(name + ending)]));
    const model = horizons[name]
      ? { name, rows: forecastsAt(horizons[name], feed.flat()) }
      : { strategy: saying(0.5) };
    const { scores } = (await runBacktest({ feed, model })).result;
    expect([scores.forecasts, Number(scores.brier.market.toFixed(4))]).toEqual([
      baselines[name].n,
      baselines[name].brier,
    ]);
  });
});
