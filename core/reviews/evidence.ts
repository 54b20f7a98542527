/** The chance of ever calling a mean too low when it is not, however often one looks. The same for too high. */
export const FALSE_ALARM_RATE = 0.025;

/** Shares of its purse that each imagined bettor stakes on every observation. */
const STAKES = [0.2, 0.5, 0.8, 0.95];
const BISECTIONS = 30;

export type Range = readonly [low: number, high: number];

/**
 * Bets that a bounded mean lies beyond a claimed value, away from `bound`. If the claim is true the bets are
 * fair, and by Ville's inequality the purse ever reaches 1/α with a chance of at most α. Unlike a p-value, that
 * holds under repeated looks and for lopsided outcomes such as long shots. Order does not matter.
 */
export class Evidence {
  readonly #claim: number;
  readonly #bound: number;
  readonly #logPurses = STAKES.map(() => 0);

  constructor(claim: number, bound: number) {
    this.#claim = claim;
    this.#bound = bound;
  }

  add(value: number): void {
    const payoff = (value - this.#claim) / (this.#claim - this.#bound);
    for (const [index, stake] of STAKES.entries()) this.#logPurses[index]! += Math.log1p(stake * payoff);
  }

  get refutes(): boolean {
    const purse = this.#logPurses.reduce((sum, each) => sum + Math.exp(each), 0) / STAKES.length;
    return purse >= 1 / FALSE_ALARM_RATE;
  }
}

export const meanOf = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** The claim nearest to `bound` that the values do not refute. */
function limitToward(values: readonly number[], bound: number): number {
  let [refuted, kept] = [bound, meanOf(values)];
  for (let step = 0; step < BISECTIONS && refuted !== kept; step++) {
    const claim = (refuted + kept) / 2;
    const evidence = new Evidence(claim, bound);
    for (const value of values) evidence.add(value);
    if (evidence.refutes) refuted = claim;
    else kept = claim;
  }
  return refuted;
}

/** Holds the true mean at every look at once, with a chance of 95%. */
export function intervalOf(values: readonly number[], [low, high]: Range): Range {
  return [limitToward(values, low), limitToward(values, high)];
}
