// A lean is stated in log-odds, so that it is worth less near 0 and 1 and can never pass them.

export function logOddsOf(probability: number): number {
  return Math.log(probability / (1 - probability));
}

/** `mid` moved by `lean`, but by no more than `leanMax` either way. */
export function leanFrom(mid: number, lean: number, leanMax: number): number {
  const odds = Math.exp(Math.max(-leanMax, Math.min(leanMax, lean)));
  return (mid * odds) / (mid * odds + (1 - mid));
}
