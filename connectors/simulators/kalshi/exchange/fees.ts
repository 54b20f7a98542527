import { decimal, divide, least, type Micros, roundTo, times, UNIT } from '../../common/decimal.ts';

const takerRate = decimal('0.07');
const makerRates = {
  quadratic: 0n,
  quadratic_with_maker_fees: decimal('0.0175'),
  quadratic_with_combo_maker_fees: decimal('0.035'),
};
/** A direct member's cash moves in steps of this. */
const cashStep = decimal('0.0001');

export interface FeeTerms {
  readonly type: keyof typeof makerRates;
  readonly multiplier: Micros;
}

interface Purchase {
  readonly count: Micros;
  /** Of the outcome bought. */
  readonly price: Micros;
  readonly isTaker: boolean;
}

/** One fill's fee, and the rounding that its order is owed afterwards. */
export function chargeFor(
  terms: FeeTerms,
  { count, price, isTaker }: Purchase,
  roundingOwed: Micros,
): { fee: Micros; roundingOwed: Micros } {
  const rate = isTaker ? takerRate : makerRates[terms.type];
  const modelFee = divide(rate * terms.multiplier * count * price * (UNIT - price), UNIT ** 4n, 'up');
  const cost = times(count, price, 'up');
  const roundedFee = roundTo(cost + modelFee, cashStep, 'up') - cost;
  const owed = roundingOwed + roundedFee - modelFee;
  const rebate = roundTo(least(owed, roundedFee), cashStep, 'down');
  return { fee: roundedFee - rebate, roundingOwed: owed - rebate };
}
