import { expect, test } from 'vitest';
import { extendCandle } from './candles.ts';

test('a candle gathers its minute, and the next minute starts another', () => {
  let candle;
  candle = extendCandle(candle, 120_500, 50, 1);
  candle = extendCandle(candle, 130_000, 70, 0);
  candle = extendCandle(candle, 140_000, 40, 2);
  candle = extendCandle(candle, 179_999, 45, 4);
  expect(candle).toEqual({ startMs: 120_000, open: 50, high: 70, low: 40, close: 45, volume: 7 });
  const next = extendCandle(candle, 180_000, 60, 3);
  expect(next).toEqual({ startMs: 180_000, open: 60, high: 60, low: 60, close: 60, volume: 3 });
});
