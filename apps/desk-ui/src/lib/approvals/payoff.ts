import type { Proposal } from '../api/types.ts';
import { cents } from '../format/numbers.ts';

type Terms = Pick<Proposal, 'side' | 'outcome' | 'price' | 'size'>;

/** What the order brings when it fills at its limit price and all goes well. */
export function upsideOf(
  terms: Terms,
  worstLoss: string,
): { label: string; amount: number; context: string } {
  const size = Number(terms.size);
  const gross = size * Number(terms.price);
  if (terms.side === 'sell') return { label: 'It brings in', amount: gross, context: 'before fees' };
  // The worst loss is the price and the fees, unless part of the order only closes the other outcome.
  const hasFees = Number(worstLoss) >= gross;
  return {
    label: 'It can win',
    amount: size - (hasFees ? Number(worstLoss) : gross),
    context: `at ${cents(terms.price)}, ${hasFees ? 'after' : 'before'} fees`,
  };
}

export function isPastLimit({ side, price }: Terms, priceMet: number): boolean {
  return side === 'buy' ? priceMet > Number(price) : priceMet < Number(price);
}
