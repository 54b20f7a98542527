/** So that one forecast of certainty that fails does not make a mean infinite. */
const PROBABILITY_MIN = 0.001;

// `payout` is what YES paid, from 0 to 1. Lower is better in both scores.

export const brierScore = (probability: number, payout: number): number => (probability - payout) ** 2;

export function logScore(probability: number, payout: number): number {
  const bounded = Math.min(1 - PROBABILITY_MIN, Math.max(PROBABILITY_MIN, probability));
  return -(payout * Math.log(bounded) + (1 - payout) * Math.log(1 - bounded));
}
