import { mulDiv, ONE, valueOf, type Cash, type Size } from '#base/money/index.ts';
import { grossOf } from '#markets/fees.ts';
import { otherOutcome, type Fill, type OrderTerms, type Outcome } from '#markets/order.ts';
import { netsOutcomes, type Venue } from '#markets/venues.ts';
import { closePart, type Closing, type Holding, type Position } from './position.ts';
import { accounts, balanced, type Posting } from './postings.ts';

/** What a fill or a settlement changed. */
export interface Booking {
  readonly postings: readonly Posting[];
  readonly cashChange: Cash;
  /** Each position it touched, as it now stands. A size of zero means that the position is gone. */
  readonly positions: readonly Position[];
  readonly closings: readonly Closing[];
}

export interface FillBooking extends Booking {
  /** Contracts sold that were never held. Above zero, the venue's records and ours disagree. */
  readonly oversold: Size;
}

/** The position that a trade uses up, and the one it adds to. Where both are named, it closes first. */
export interface Direction {
  readonly closes: Outcome | undefined;
  readonly opens: Outcome | undefined;
}

export function directionOf(
  venue: Venue,
  { outcome, side }: Pick<OrderTerms, 'outcome' | 'side'>,
): Direction {
  const netted = netsOutcomes[venue] ? otherOutcome(outcome) : undefined;
  return side === 'buy' ? { closes: netted, opens: outcome } : { closes: outcome, opens: netted };
}

/** Never refuses: a fill has already happened, whatever it does to cash or limits. */
export function bookFill(venue: Venue, holding: Holding, fill: Fill): FillBooking {
  const { marketId, side, size, price, fee } = fill;
  const { closes, opens } = directionOf(venue, fill);
  const held = closes && holding[closes];
  const closed = Math.min(size, held?.size ?? 0);
  const opened = opens ? size - closed : 0;
  const oversold = size - closed - opened;

  // On a netting venue each pair that a purchase completes frees a dollar, and each that a sale splits takes one.
  const cashBeforeFee: Cash = side === 'buy' ? closed - grossOf(fill) : grossOf(fill) - opened;
  const openingPrice = side === 'buy' ? price : ONE - price;
  const openingCost = valueOf(opened, openingPrice, 'up');
  const unexplained = valueOf(oversold, price, 'down');
  const openingFee = held ? mulDiv(fee, opened, size, 'down') : fee;

  const cashChange = cashBeforeFee - fee;
  const positions: Position[] = [];
  const closings: Closing[] = [];
  const postings: Posting[] = [
    { account: accounts.cash(venue), amount: cashChange },
    { account: accounts.fees, amount: fee },
    { account: accounts.unexplained, amount: -unexplained },
  ];
  if (held) {
    const proceeds = cashBeforeFee + openingCost - unexplained;
    const { closing, rest } = closePart(held, closed, proceeds, fee - openingFee);
    positions.push(rest);
    closings.push(closing);
    postings.push(...postingsOf(closing));
  }
  if (opens && opened > 0) {
    const before = holding[opens] ?? { size: 0, cost: 0, fees: 0, mark: openingPrice, markStale: true };
    positions.push({
      ...before,
      marketId,
      outcome: opens,
      size: before.size + opened,
      cost: before.cost + openingCost,
      fees: before.fees + openingFee,
    });
    postings.push({ account: accounts.position(marketId, opens), amount: openingCost });
  }
  return { postings: balanced(postings), cashChange, positions, closings, oversold };
}

/** Every line of a closing but its cash. */
export function postingsOf({ marketId, outcome, cost, proceeds }: Closing): Posting[] {
  return [
    { account: accounts.position(marketId, outcome), amount: -cost },
    { account: accounts.realised, amount: cost - proceeds },
  ];
}
