// The package's single-indicator files import each other without extensions, which Node cannot load.
import { ema, rsi } from 'technicalindicators';
import { leanFrom, logOddsOf } from '../log-odds.ts';
import { defineStrategy } from '../strategy.ts';
import { describeCents } from '../wording.ts';
import { closesByMinute, HISTORY_MINUTES } from './minutes.ts';

const RSI_MINUTES = 14;
/** How far RSI must be from 50 for a move to count as steady. */
const RSI_DISTANCE_MIN = 30;
const LEAN_PER_GAP = 1.5;

const minutes = { min: 2, max: HISTORY_MINUTES, integer: true };

/** Expects a steady move to go a little further. */
export const trend = defineStrategy({
  name: 'trend',
  version: '1',
  params: {
    fast: { default: 5, ...minutes, about: 'Minutes in the fast average.' },
    slow: { default: 30, ...minutes, about: 'Minutes in the slow average.' },
    gapMin: { default: 0.015, min: 0, max: 1, about: 'Dollars between the averages. Less is noise.' },
    leanMax: { default: 0.16, min: 0, max: 2, about: 'In log-odds. 0.16 is four cents at even odds.' },
  },
  price({ book: { mid }, candles, now, params }) {
    if (mid === undefined) return undefined;
    const values = closesByMinute(candles, mid, now);
    const fast = ema({ values, period: params.fast }).at(-1);
    const slow = ema({ values, period: params.slow }).at(-1);
    if (fast === undefined || slow === undefined || Math.abs(fast - slow) < params.gapMin) return undefined;

    const strength = rsi({ values, period: RSI_MINUTES }).at(-1);
    if (strength === undefined || (strength - 50) * Math.sign(fast - slow) < RSI_DISTANCE_MIN)
      return undefined;

    return {
      probability: leanFrom(mid, LEAN_PER_GAP * (logOddsOf(fast) - logOddsOf(slow)), params.leanMax),
      reason:
        `YES has been ${fast > slow ? 'rising' : 'falling'} steadily: its ${params.fast}-minute average is ` +
        `${describeCents(fast)} against ${describeCents(slow)} over ${params.slow} minutes, ` +
        `and RSI is ${Math.round(strength)}.`,
    };
  },
});
