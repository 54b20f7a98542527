/** One settled event's means, over its forecasts, of the lean from the mid times each of two things. */
export interface LeanRecord {
  /** Times how far the payout then was from the mid. */
  readonly byResult: number;
  /** Times itself. */
  readonly byItself: number;
}

/** The first weight counts for as much as 25 events with a lean of ten cents, so that a little luck moves it little. */
const FIRST_WEIGHT_EVIDENCE = 0.25;

/** The share of its leans that would have given a strategy its best Brier score, from none to all. */
export function fitWeight(events: readonly LeanRecord[], firstWeight: number): number {
  const total = (part: keyof LeanRecord): number => events.reduce((sum, event) => sum + event[part], 0);
  const fitted =
    (firstWeight * FIRST_WEIGHT_EVIDENCE + total('byResult')) / (FIRST_WEIGHT_EVIDENCE + total('byItself'));
  return Math.round(Math.min(1, Math.max(0, fitted)) * 1_000) / 1_000;
}

export function shrinkToward(mid: number, probability: number, weight: number): number {
  return weight === 1 ? probability : mid + weight * (probability - mid);
}
