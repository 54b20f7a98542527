export const RESAMPLES = 1_000;
const TAIL_SHARE = 0.025;
const INTERVAL_EVENTS_MIN = 5;

export interface Estimate {
  readonly value: number;
  /** 95%. Null with under five events, which say too little of how events vary. */
  readonly interval: readonly [low: number, high: number] | null;
}

/** One event's part in a weighted mean. */
export type Share = readonly [total: number, weight: number];

/** Draws from 0 up to 1 (SplitMix32), the same ones every time. */
export function repeatableDraws(): () => number {
  let state = 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const first = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const second = Math.imul(first ^ (first >>> 15), 0x735a2d97);
    return ((second ^ (second >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** The sum of the totals over the sum of the weights. Whole events are resampled, as their markets move together. */
export function bootstrapMean(events: readonly Share[]): Estimate | null {
  // Sorted, so that the order in which they came changes nothing.
  const counted = events.filter(([, weight]) => weight > 0).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const { length } = counted;
  if (length === 0) return null;
  const totals = Float64Array.from(counted, ([total]) => total);
  const weights = Float64Array.from(counted, ([, weight]) => weight);
  const value = totals.reduce((a, b) => a + b) / weights.reduce((a, b) => a + b);
  if (length < INTERVAL_EVENTS_MIN) return { value, interval: null };

  const draw = repeatableDraws();
  const means = Float64Array.from({ length: RESAMPLES }, () => {
    let [total, weight] = [0, 0];
    for (let count = 0; count < length; count++) {
      const index = Math.floor(draw() * length);
      total += totals[index]!;
      weight += weights[index]!;
    }
    return total / weight;
  }).sort();
  const tail = RESAMPLES * TAIL_SHARE;
  return { value, interval: [means[tail - 1]!, means[RESAMPLES - tail]!] };
}
