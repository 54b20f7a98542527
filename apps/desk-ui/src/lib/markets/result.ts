import { cents } from '../format/numbers.ts';

/** A market can settle anywhere between NO and YES. */
export function describePayout(payout: string): string {
  if (Number(payout) === 1) return 'YES';
  return Number(payout) === 0 ? 'NO' : `at ${cents(payout)}`;
}
