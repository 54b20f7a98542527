import { mulDiv, valueOf, type Cash, type Price, type Size } from '#base/money/index.ts';

import type { Outcome } from '#markets/order.ts';

/** The contracts held of one outcome, at average cost. Plain JSON. */
export interface Position {
  readonly marketId: string;
  readonly outcome: Outcome;
  readonly size: Size;
  readonly cost: Cash;
  /** Paid to open the contracts still held. */
  readonly fees: Cash;
  /** In the outcome's own terms. */
  readonly mark: Price;
  /** The book is too wide, thin or unknown to give a mark, so this comes from its last one or the opening price. */
  readonly markStale: boolean;
}

/** One market's positions. */
export type Holding = Readonly<Partial<Record<Outcome, Position>>>;

/** Contracts that left a position, by a fill or a settlement. */
export interface Closing {
  readonly marketId: string;
  readonly outcome: Outcome;
  readonly size: Size;
  readonly cost: Cash;
  /** Paid to open them and to close them. */
  readonly fees: Cash;
  readonly proceeds: Cash;
  /** After fees. */
  readonly profit: Cash;
}

/** The closed part's cost and fees are rounded up, against its profit. The last contract takes all that is left. */
export function closePart(
  position: Position,
  size: Size,
  proceeds: Cash,
  closingFee: Cash,
): { closing: Closing; rest: Position } {
  const { marketId, outcome } = position;
  const cost = mulDiv(position.cost, size, position.size, 'up');
  const openingFees = mulDiv(position.fees, size, position.size, 'up');
  const fees = openingFees + closingFee;
  return {
    closing: { marketId, outcome, size, cost, fees, proceeds, profit: proceeds - cost - fees },
    rest: {
      ...position,
      size: position.size - size,
      cost: position.cost - cost,
      fees: position.fees - openingFees,
    },
  };
}

export const markedValue = ({ size, mark }: Position): Cash => valueOf(size, mark, 'down');
