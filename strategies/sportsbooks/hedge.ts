import { CENT, mulDiv, ONE, roundToStep, type Cash, type Size } from '#base/money/index.ts';
import { returnOf, type ExactOdds } from './quoted-odds.ts';

/** Less than this on each dollar paid out is not worth a person's time, or the risk of unlike rules. */
const LOCKED_MIN: Cash = CENT;
const STAKE_MIN: Cash = ONE;

export interface Hedgeable {
  readonly size: Size;
  /** Fees included. */
  readonly paid: Cash;
  /** What bets and contracts against the position already return. */
  readonly covered: Cash;
  readonly odds: ExactOdds;
  readonly stakeMax: Cash;
}

/** The bet against a position that leaves the contracts it covers with a profit at either result. */
export function hedgeFor(held: Hedgeable): { stake: Cash; profit: Cash } | undefined {
  const { size, paid, covered, odds, stakeMax } = held;
  const whole = mulDiv(size - covered, odds.staked, odds.returned, 'down');
  const stake = roundToStep(Math.min(whole, stakeMax), CENT, 'down');
  if (stake < STAKE_MIN) return undefined;
  const payout = returnOf(stake, odds);
  const profit = payout - stake - mulDiv(paid, payout, size, 'up');
  return profit >= mulDiv(payout, LOCKED_MIN, ONE, 'up') ? { stake, profit } : undefined;
}
