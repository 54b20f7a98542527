import type { Price } from '#base/money/index.ts';
import { readFields, readPrice, unexpected } from '../frames/fields.ts';
import { readTime } from '../frames/times.ts';
import type { PastCandle, Span } from '../venue/connection.ts';
import type { PublicApi } from './rest.ts';

const WINDOW_MS_MAX = 15 * 86_400_000;

/** A point stands for a stretch that starts at its time, so it is taken as known only when that has ended. */
function readPoint(value: unknown): [knownAtMs: number, price: Price] {
  const { timestamp, price, resolution_seconds: seconds } = readFields('a price point', value);
  if (typeof seconds !== 'number' || seconds < 0)
    throw unexpected('resolution_seconds', seconds, 'a duration');
  return [readTime('timestamp', timestamp) + seconds * 1_000, readPrice('price', price)];
}

/** The venue keeps prices only: no quotes and no volume. Older ones are coarser than a minute. */
export async function readCandles(
  api: PublicApi,
  yesToken: string,
  span: Span,
  periodMs: number,
): Promise<PastCandle[]> {
  const toMs = Math.min(span.toMs, Date.now());
  const prices = new Map<number, Price>();
  for (let startMs = span.fromMs - (span.fromMs % periodMs); startMs < toMs; startMs += WINDOW_MS_MAX) {
    const rows = await api.dataRows('/v2/prices-history', {
      token_id: yesToken,
      start: startMs / 1_000,
      end: Math.ceil(Math.min(startMs + WINDOW_MS_MAX, toMs) / 1_000),
      bucket_seconds: periodMs / 1_000,
    });
    for (const row of rows) prices.set(...readPoint(row));
  }

  const candles = new Map<number, PastCandle>();
  for (const [knownAtMs, price] of [...prices].sort(([a], [b]) => a - b)) {
    const endMs = Math.ceil(knownAtMs / periodMs) * periodMs;
    if (endMs <= span.fromMs || endMs > toMs) continue;
    const { open = price, high = price, low = price } = candles.get(endMs) ?? {};
    candles.set(endMs, {
      endMs,
      open,
      high: Math.max(high, price),
      low: Math.min(low, price),
      close: price,
      volume: 0,
    });
  }
  return [...candles.values()];
}
