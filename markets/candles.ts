import type { Price, Size } from '#base/money/index.ts';

export const CANDLE_MS = 60_000;

/** One minute of a market's YES mid, with the contracts traded in it. A minute with no event has no candle. */
export interface Candle {
  readonly startMs: number;
  readonly open: Price;
  readonly high: Price;
  readonly low: Price;
  readonly close: Price;
  readonly volume: Size;
}

/** The candle for `atMs` after one more observation: `latest` extended, or a new one when its minute is over. */
export function extendCandle(latest: Candle | undefined, atMs: number, mid: Price, traded: Size): Candle {
  const startMs = atMs - (atMs % CANDLE_MS);
  if (latest?.startMs !== startMs)
    return { startMs, open: mid, high: mid, low: mid, close: mid, volume: traded };
  return {
    startMs,
    open: latest.open,
    high: Math.max(latest.high, mid),
    low: Math.min(latest.low, mid),
    close: mid,
    volume: latest.volume + traded,
  };
}
