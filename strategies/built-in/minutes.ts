import { CANDLE_MS } from '#markets/candles.ts';
import type { CandleView } from '../strategy.ts';

export const HISTORY_MINUTES = 120;

/** The close of every minute up to now. A minute with no candle repeats the one before. */
export function closesByMinute(candles: readonly CandleView[], mid: number, nowMs: number): number[] {
  const closes: number[] = [];
  let next = 0;
  for (let minutesAgo = HISTORY_MINUTES - 1; minutesAgo > 0; minutesAgo--) {
    while ((candles[next]?.startMs ?? Infinity) <= nowMs - minutesAgo * CANDLE_MS) next++;
    const latest = candles[next - 1];
    if (latest) closes.push(latest.close);
  }
  // Stored candles can lag the book.
  return [...closes, mid];
}
