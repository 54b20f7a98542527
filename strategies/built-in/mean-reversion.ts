import { bollingerbands } from 'technicalindicators';
import { leanFrom, logOddsOf } from '../log-odds.ts';
import { defineStrategy } from '../strategy.ts';
import { describeCents } from '../wording.ts';
import { closesByMinute, HISTORY_MINUTES } from './minutes.ts';

/** Expects a jump that no news explains to come part of the way back. */
export const meanReversion = defineStrategy({
  name: 'mean-reversion',
  version: '1',
  params: {
    minutes: { default: 30, min: 5, max: HISTORY_MINUTES, integer: true, about: 'Minutes in the average.' },
    deviations: { default: 2, min: 0.5, max: 5, about: 'The half-width of the Bollinger band.' },
    gapMin: { default: 0.04, min: 0, max: 1, about: 'Dollars from the average. Less is noise.' },
    share: { default: 0.5, min: 0, max: 1, about: 'How much of the way back it expects, in log-odds.' },
    leanMax: { default: 0.2, min: 0, max: 2, about: 'In log-odds. 0.2 is five cents at even odds.' },
  },
  price({ book: { mid }, candles, signals, now, params }) {
    if (mid === undefined) return undefined;
    const sinceMs = now - params.minutes * 60_000;
    if (signals.some(({ kind, atMs }) => kind === 'news' && atMs >= sinceMs)) return undefined;

    const values = closesByMinute(candles, mid, now).slice(-params.minutes);
    const [band] = bollingerbands({ values, period: params.minutes, stdDev: params.deviations });
    if (!band || Math.abs(mid - band.middle) < params.gapMin) return undefined;
    if (mid >= band.lower && mid <= band.upper) return undefined;

    return {
      probability: leanFrom(mid, params.share * (logOddsOf(band.middle) - logOddsOf(mid)), params.leanMax),
      reason:
        `With no news, YES has ${mid > band.middle ? 'risen' : 'fallen'} to ${describeCents(mid)}, outside ` +
        `the usual band around its ${params.minutes}-minute average of ${describeCents(band.middle)}.`,
    };
  },
});
