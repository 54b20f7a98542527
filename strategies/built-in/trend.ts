// The package's single-indicator files import each other without extensions, which Node cannot load.
import { ema, rsi } from 'technicalindicators';
import { CANDLE_MS } from '#markets/candles.ts';
import { defineStrategy, type CandleView, type Forecast, type PricingInput } from '../strategy.ts';
import { describeCents } from '../wording.ts';
import { leanFrom, logOddsOf } from '../log-odds.ts';

const HISTORY_MINUTES = 120;
const FAST_MINUTES = 5;
const SLOW_MINUTES = 30;
const RSI_MINUTES = 14;
/** How far RSI must be from 50 for a move to count as steady. */
const RSI_DISTANCE_MIN = 30;
/** In dollars. Averages closer than this differ by a tick or two of noise. */
const GAP_MIN = 0.015;
const LEAN_PER_GAP = 1.5;
/** Four cents at even odds, of which the spread and the fee take more than half. */
const LEAN_MAX = 0.16;

/** The close of every minute up to now. A minute with no candle repeats the one before. */
function closesByMinute(candles: readonly CandleView[], nowMs: number): number[] {
  const closes: number[] = [];
  let next = 0;
  for (let minutesAgo = HISTORY_MINUTES - 1; minutesAgo >= 0; minutesAgo--) {
    while ((candles[next]?.startMs ?? Infinity) <= nowMs - minutesAgo * CANDLE_MS) next++;
    const latest = candles[next - 1];
    if (latest) closes.push(latest.close);
  }
  return closes;
}

function price({ book: { mid }, candles, now }: PricingInput<unknown>): Forecast | undefined {
  if (mid === undefined) return undefined;
  // Stored candles can lag the book.
  const values = [...closesByMinute(candles, now).slice(0, -1), mid];
  const fast = ema({ values, period: FAST_MINUTES }).at(-1);
  const slow = ema({ values, period: SLOW_MINUTES }).at(-1);
  if (fast === undefined || slow === undefined || Math.abs(fast - slow) < GAP_MIN) return undefined;

  const strength = rsi({ values, period: RSI_MINUTES }).at(-1);
  if (strength === undefined || (strength - 50) * Math.sign(fast - slow) < RSI_DISTANCE_MIN) return undefined;

  return {
    probability: leanFrom(mid, LEAN_PER_GAP * (logOddsOf(fast) - logOddsOf(slow)), LEAN_MAX),
    reason:
      `YES has been ${fast > slow ? 'rising' : 'falling'} steadily: its ${FAST_MINUTES}-minute average is ` +
      `${describeCents(fast)} against ${describeCents(slow)} over ${SLOW_MINUTES} minutes, ` +
      `and RSI is ${Math.round(strength)}.`,
  };
}

/** Expects a steady move to go a little further. */
export const trend = defineStrategy({ name: 'trend', version: '1', price });
