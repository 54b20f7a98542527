import type { MarketDetail, Order, Proposal } from '../api/types.ts';
import { cents, quantity } from '../format/numbers.ts';

type Terms = Pick<Order, 'side' | 'outcome' | 'price' | 'size'>;

/** Such as `400 YES`. */
export function contracts({ size, outcome }: Pick<Terms, 'size' | 'outcome'>): string {
  return `${quantity(size)} ${outcome.toUpperCase()}`;
}

/** Such as `buy 400 YES at up to 52¢`. */
export function describeTerms(terms: Terms): string {
  const bound = terms.side === 'buy' ? 'up to' : 'no less than';
  return `${terms.side} ${contracts(terms)} at ${bound} ${cents(terms.price)}`;
}

/** Turns a YES price or probability into the same for an outcome. */
export function inTermsOf(outcome: Order['outcome'], yes: string | number): number {
  return outcome === 'yes' ? Number(yes) : 1 - Number(yes);
}

export function sentencesOf(reasons: Proposal['denials']): string {
  return [...new Set(reasons.map(({ message }) => message))].join(' ');
}

/** The best price that an order would meet, in its own outcome's terms. */
export function priceMetBy(
  { side, outcome }: Pick<Terms, 'side' | 'outcome'>,
  depth: MarketDetail['depth'],
): number | undefined {
  const yesPrice = ((side === 'buy') === (outcome === 'yes') ? depth.asks : depth.bids)[0]?.[0];
  return yesPrice === undefined ? undefined : Number(inTermsOf(outcome, yesPrice).toFixed(6));
}
