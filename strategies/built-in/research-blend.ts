import { defineStrategy, type Forecast, type PricingInput, type SignalView } from '../strategy.ts';
import { describeCents } from '../wording.ts';
import { leanFrom, logOddsOf } from '../log-odds.ts';

const MINUTE_MS = 60_000;

/** What a fresh signal of full strength is worth in log-odds. These are assumptions, not fitted values. */
const worthByKind: Partial<
  Record<SignalView['kind'], { readonly lean: number; readonly halfLifeMs: number }>
> = {
  news: { lean: 0.45, halfLifeMs: 60 * MINUTE_MS },
  price: { lean: 0.45, halfLifeMs: 10 * MINUTE_MS },
  volume: { lean: 0.1, halfLifeMs: 10 * MINUTE_MS },
};
const HALF_LIVES_MAX = 3;

interface Pull {
  readonly signal: SignalView;
  /** Toward YES, in log-odds. */
  readonly lean: number;
}

/** What is left of a signal, or undefined when it never counted or no longer does. */
function pullOf(signal: SignalView, mid: number, nowMs: number): Pull | undefined {
  const worth = worthByKind[signal.kind];
  if (!worth) return undefined;
  const halfLives = (nowMs - signal.atMs) / worth.halfLifeMs;
  // Without the mid of that moment, there is no telling how much the price has taken in since.
  if (signal.direction === 'none' || signal.mid === undefined || halfLives > HALF_LIVES_MAX) return undefined;
  const fresh = worth.lean * signal.strength * 0.5 ** halfLives;
  const sign = signal.direction === 'yes' ? 1 : -1;
  // A move with the signal has used that much of it up. A move against it does not make a better bargain.
  const used = sign * (mid - signal.mid) > 0 ? Math.abs(logOddsOf(mid) - logOddsOf(signal.mid)) : 0;
  return { signal, lean: sign * Math.max(0, fresh - used) };
}

function price({
  book: { mid },
  signals,
  now,
  params,
}: PricingInput<{ leanMax: number }>): Forecast | undefined {
  if (mid === undefined) return undefined;
  // News adds up, but a market's newer behaviour replaces its older.
  const latestByKind = new Map(signals.map((signal) => [signal.kind, signal]));
  const pulls = signals
    .filter((signal) => signal.kind === 'news' || signal === latestByKind.get(signal.kind))
    .flatMap((signal) => pullOf(signal, mid, now) ?? []);
  if (pulls.length === 0) return undefined;

  const lean = pulls.reduce((sum, pull) => sum + pull.lean, 0);
  const { signal } = pulls.reduce((best, pull) => (pull.lean * lean >= best.lean * lean ? pull : best));
  const probability = leanFrom(mid, lean, params.leanMax);
  const view =
    lean === 0
      ? `The market's ${describeCents(mid)} already reflects the signals.`
      : `YES looks worth ${describeCents(probability)} against the market's ${describeCents(mid)}.`;
  return { probability, reason: `${view} ${signal.summary}`, signalId: signal.id };
}

/** The market's price, leaning toward whatever Research has found that the price has not yet taken in. */
export const researchBlend = defineStrategy({
  name: 'research-blend',
  version: '1',
  params: {
    leanMax: {
      default: 0.45,
      min: 0,
      max: 2,
      about: 'In log-odds, however many signals agree. 0.45 is 11 cents at even odds.',
    },
  },
  price,
});
