import type { Cash } from '#base/money/index.ts';
import type { Outcome } from '#markets/order.ts';
import type { Venue } from '#markets/venues.ts';

/** A debit is positive: cash, positions and fees grow upward, and capital and profit downward. */
export interface Posting {
  readonly account: string;
  readonly amount: Cash;
}

export const accounts = {
  capital: 'capital',
  fees: 'fees',
  /** Profit and loss on closed contracts, before fees. */
  realised: 'realised',
  /** Where a venue's figures and ours differed, and the venue's were taken. */
  unexplained: 'unexplained',
  cash: (venue: Venue): string => `cash:${venue}`,
  /** Winnings that a venue has not yet turned into cash. */
  owed: (marketId: string): string => `owed:${marketId}`,
  /** At cost. */
  position: (marketId: string, outcome: Outcome): string => `position:${marketId}:${outcome}`,
} as const;

/** One journal entry, without its empty lines. */
export function balanced(postings: readonly Posting[]): Posting[] {
  const sum = postings.reduce((total, { amount }) => total + BigInt(amount), 0n);
  if (sum !== 0n) throw new Error(`A journal entry is out of balance by ${sum} millionths`);
  return postings.filter(({ amount }) => amount !== 0);
}
