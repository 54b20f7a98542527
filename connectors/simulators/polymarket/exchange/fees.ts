import { total, UNIT, type Micros } from '../../common/decimal.ts';

const FEE_STEP: Micros = 10n;

/** The taker's fee: summed exactly over the legs, and then floored to five decimals. */
export function takerFee(rate: Micros, legs: readonly { price: Micros; size: Micros }[]): Micros {
  const exact = rate * total(legs.map(({ price, size }) => size * price * (UNIT - price)));
  return (exact / (UNIT ** 3n * FEE_STEP)) * FEE_STEP;
}
