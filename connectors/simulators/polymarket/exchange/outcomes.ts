import type { BookSide } from '../../common/book.ts';
import type { Outcome } from '../../common/control.ts';
import { UNIT, type Micros } from '../../common/decimal.ts';
import type { Party } from '../state.ts';

export const outcomes = ['yes', 'no'] as const;
export const outcomeLabels = { yes: 'Yes', no: 'No' } as const;

/** A YES price as that of `outcome`, and back again. */
export function ofOutcome(outcome: Outcome, price: Micros): Micros {
  return outcome === 'yes' ? price : UNIT - price;
}

export function bookSideOf({ outcome, side }: Pick<Party, 'outcome' | 'side'>): BookSide {
  return (outcome === 'yes') === (side === 'BUY') ? 'bid' : 'ask';
}
