import type { Outcome } from '#markets/order.ts';
import type { Random } from './random.ts';
import type { Tone } from './topics.ts';

export const MINUTE_MS = 60_000;
/** Each cycle lists three markets: one with mild news, one with strong news, and one in the background. */
export const CYCLE_MS = 40 * MINUTE_MS;
/** No market is listed longer than this before its cycle starts. */
export const LEAD_MS = 18 * MINUTE_MS;
/** No market outlives this many cycles, counted from the start of its own. */
export const LIFE_CYCLES = 6;

/** The life of one market. Times count from the start of its cycle, and may be negative. */
export interface Plot {
  readonly listMs: number;
  readonly settleMs: number;
  /** The outcome that the news or the drift is good for. The rest is in this outcome's terms. */
  readonly favoured: Outcome;
  readonly openingBidCents: number;
  readonly steps: readonly Step[];
  readonly news: { readonly atMs: number; readonly tone: Tone | 'routine' };
  /** The true chance, once the news is out. Only the settlement is drawn from it: no event shows it. */
  readonly hiddenProbability: number;
}

export interface Step {
  readonly atMs: number;
  readonly cents: 1 | -1;
}

function minutes(random: Random, low: number, high: number): number {
  return random.between(low * MINUTE_MS, high * MINUTE_MS);
}

function wander(random: Random, count: number, fromMs: number, toMs: number): Step[] {
  return Array.from({ length: count }, () => ({
    atMs: random.between(fromMs, toMs),
    cents: random.chance(0.5) ? 1 : -1,
  }));
}

function creep(random: Random, count: number, fromMs: number, everyMinutes: number): Step[] {
  return Array.from({ length: count }, (_, index) => ({
    atMs: fromMs + index * everyMinutes * MINUTE_MS + minutes(random, 0, 1),
    cents: 1,
  }));
}

const favouredBy = (random: Random): Outcome => (random.chance(0.5) ? 'yes' : 'no');

/** A small piece of good news for an underdog, which the price takes twenty minutes to notice. */
export function mildPlot(random: Random): Plot {
  const newsMs = minutes(random, 1, 2);
  const openingBidCents = random.between(29, 36);
  return {
    listMs: -minutes(random, 12, 18),
    settleMs: minutes(random, 30, 36),
    favoured: favouredBy(random),
    openingBidCents,
    steps: creep(random, 4, newsMs + 6 * MINUTE_MS, 6),
    news: { atMs: newsMs, tone: 'mild' },
    hiddenProbability: (openingBidCents + random.between(6, 12)) / 100,
  };
}

/** News that all but decides the question. The price gives only two cents, which leaves a person time. */
export function strongPlot(random: Random): Plot {
  const newsMs = minutes(random, 5, 7);
  return {
    listMs: -minutes(random, 12, 18),
    settleMs: newsMs + minutes(random, 15, 18),
    favoured: favouredBy(random),
    openingBidCents: random.between(58, 74),
    steps: creep(random, 2, newsMs + 5 * MINUTE_MS, 6),
    news: { atMs: newsMs, tone: 'strong' },
    hiddenProbability: random.between(93, 98) / 100,
  };
}

/** Four hours of a fair price that wanders. Now and then it starts too low, and drifts up to the truth. */
export function backgroundPlot(random: Random): Plot {
  const settleMs = LIFE_CYCLES * CYCLE_MS - minutes(random, 1, 3);
  const lastStepMs = settleMs - 5 * MINUTE_MS;
  const drifts = random.chance(0.15);
  const openingBidCents = drifts ? random.between(25, 45) : random.between(22, 77);
  const steps = [
    ...wander(random, drifts ? 8 : 12, 0, lastStepMs),
    ...(drifts ? creep(random, 9, minutes(random, 40, 190), 3) : []),
  ];
  const lastBidCents = steps.reduce((cents, step) => cents + step.cents, openingBidCents);
  return {
    listMs: -minutes(random, 3, 5),
    settleMs,
    favoured: favouredBy(random),
    openingBidCents,
    steps,
    news: { atMs: random.between(10 * MINUTE_MS, lastStepMs), tone: 'routine' },
    hiddenProbability: (lastBidCents + 0.5) / 100,
  };
}
