import { mulDiv, type Cash, type Size } from '#base/money/index.ts';
import { otherOutcome, type Outcome } from '#markets/order.ts';
import { netsOutcomes, type Venue } from '#markets/venues.ts';
import type { Holding } from '../portfolio/position.ts';
import { openingCost, type Reservation } from './reservation.ts';

/**
 * What one market's positions lose, from cost and fees, at each result. A gain is negative.
 * Loss is linear in the payout, so a payout between 0 and 1 is never the worst.
 */
export interface Stake {
  readonly lossIfYes: Cash;
  readonly lossIfNo: Cash;
  /** What its open orders may still spend. */
  readonly reservedCash: Cash;
}

export const NO_STAKE: Stake = { lossIfYes: 0, lossIfNo: 0, reservedCash: 0 };

export const worstLossOf = ({ lossIfYes, lossIfNo }: Stake): Cash => Math.max(0, lossIfYes, lossIfNo);

/** Each order counts as filled or not, whichever leaves the worse position for that result. */
export function stakeOf(venue: Venue, holding: Holding, reservations: readonly Reservation[]): Stake {
  const yes = stakeIn('yes', venue, holding, reservations);
  const no = stakeIn('no', venue, holding, reservations);
  return {
    lossIfYes: yes.lossIfWins + no.lossIfLoses,
    lossIfNo: no.lossIfWins + yes.lossIfLoses,
    reservedCash: yes.reservedCash + no.reservedCash,
  };
}

/** The contracts of an outcome that no open order may close. */
export function unreservedSize(
  outcome: Outcome,
  holding: Holding,
  reservations: readonly Reservation[],
): Size {
  let size = holding[outcome]?.size ?? 0;
  for (const { closes, remaining } of reservations) if (closes === outcome) size -= remaining;
  return Math.max(0, size);
}

function stakeIn(
  outcome: Outcome,
  venue: Venue,
  holding: Holding,
  reservations: readonly Reservation[],
): { lossIfWins: Cash; lossIfLoses: Cash; reservedCash: Cash } {
  const netted = netsOutcomes[venue] ? (holding[otherOutcome(outcome)]?.size ?? 0) : 0;
  const opening = reservations.filter(({ opens }) => opens === outcome);
  const reservedCash = openingCost(opening, netted);
  const position = holding[outcome];
  if (!position) return { lossIfWins: 0, lossIfLoses: reservedCash, reservedCash };

  // If it loses, every purchase filled and no sale did. If it wins, the reverse.
  // A sale's own profit is left out: once realised it offsets nothing, so it must not make room beforehand.
  const paid = position.cost + position.fees;
  const lossIfKept = paid - position.size;
  const lossIfSold = mulDiv(lossIfKept, unreservedSize(outcome, holding, reservations), position.size, 'up');
  return { lossIfWins: Math.max(lossIfKept, lossIfSold), lossIfLoses: paid + reservedCash, reservedCash };
}
