import type { Price } from '#base/money/index.ts';
import { midOf } from '#markets/book.ts';
import type { Market } from '#markets/market.ts';
import { isQuote, readFields, readList, readPrice, readSize, type Fields } from '../../frames/fields.ts';
import { readTime } from '../../frames/times.ts';
import type { PastCandle, Span } from '../../venue/connection.ts';
import { isArchived } from '../api/archive.ts';
import type { KalshiClient } from '../api/client.ts';
import { ignoring } from '../api/errors.ts';
import { secondsOf, tickerOf } from '../api/fields.ts';
import type { Catalog } from './catalog.ts';

/** Kalshi allows 5,000. */
const PERIODS_PER_CALL = 4_000;

/** Archived candles drop the suffix, but are in dollars all the same. */
function priceIn(prices: Fields, point: string): Price | undefined {
  const value = prices[`${point}_dollars`] ?? prices[point];
  const price = value == null ? undefined : readPrice(point, value);
  return price !== undefined && isQuote(price) ? price : undefined;
}

/** The mid, or the traded price while a side was empty. A period with neither has no candle. */
export function readCandle(value: unknown): PastCandle | undefined {
  const row = readFields('a candle', value);
  const [bids, asks] = [readFields('yes_bid', row.yes_bid), readFields('yes_ask', row.yes_ask)];
  const trades = readFields('price', row.price ?? {});
  const at = (point: string): Price | undefined =>
    midOf(priceIn(bids, point), priceIn(asks, point)) ?? priceIn(trades, point);
  const close = at('close');
  if (close === undefined) return undefined;
  const seen = [at('open'), at('high'), at('low'), close].filter((price) => price !== undefined);
  return {
    endMs: readTime('end_period_ts', row.end_period_ts),
    open: at('open') ?? close,
    high: Math.max(...seen),
    low: Math.min(...seen),
    close,
    volume: readSize('volume_fp', row.volume_fp ?? row.volume),
    bid: priceIn(bids, 'close'),
    ask: priceIn(asks, 'close'),
  };
}

export async function readCandles(
  { client, catalog }: { client: KalshiClient; catalog: Catalog },
  market: Market,
  span: Span,
  periodMinutes: number,
): Promise<PastCandle[]> {
  const periodSeconds = periodMinutes * 60;
  const lastMs = Math.min(Date.now(), market.closeAtMs ?? Infinity) + periodSeconds * 1_000;
  const endTs = secondsOf(Math.min(span.toMs, lastMs));
  const ticker = encodeURIComponent(tickerOf(market.id));
  const series = encodeURIComponent(await catalog.seriesTickerOf(tickerOf(market.eventId)));
  const mayBeArchived = await isArchived(client, 'market_settled_ts', market.closeAtMs ?? Infinity);

  const byEnd = new Map<number, PastCandle>();
  const stepSeconds = PERIODS_PER_CALL * periodSeconds;
  for (let startTs = secondsOf(span.fromMs); startTs < endTs; startTs += stepSeconds) {
    const query = {
      start_ts: startTs,
      end_ts: Math.min(endTs, startTs + stepSeconds),
      period_interval: periodMinutes,
    };
    const read = (root: string): Promise<(PastCandle | undefined)[]> =>
      client.get(`${root}/markets/${ticker}/candlesticks`, query, (body) =>
        readList('candlesticks', body.candlesticks).map(readCandle),
      );
    // The cutoff goes by settlement, which can come long after the close.
    const archived = mayBeArchived ? await read('/historical').catch(ignoring('not_found')) : undefined;
    for (const candle of archived ?? (await read(`/series/${series}`))) {
      if (candle && candle.endMs >= span.fromMs && candle.endMs <= span.toMs) byEnd.set(candle.endMs, candle);
    }
  }
  return [...byEnd.values()].sort((a, b) => a.endMs - b.endMs);
}
