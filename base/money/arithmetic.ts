import { ONE, type Cash, type Price, type Rate, type Size } from './units.ts';

/** `down` is toward minus infinity and `up` toward plus infinity. */
export type Rounding = 'down' | 'up';

/** Divides by a positive divisor, and throws when the result is too large to stay exact. */
export function divide(dividend: bigint, divisor: bigint, rounding: Rounding): number {
  if (divisor <= 0n) throw new RangeError(`${divisor} is not a positive divisor`);
  const remainder = dividend % divisor;
  let quotient = dividend / divisor;
  if (rounding === 'up' && remainder > 0n) quotient += 1n;
  if (rounding === 'down' && remainder < 0n) quotient -= 1n;
  return exactly(quotient);
}

function exactly(millionths: bigint): number {
  const result = Number(millionths);
  if (!Number.isSafeInteger(result))
    throw new RangeError(`${millionths} millionths is too large to be exact`);
  return result;
}

/** `a × b ÷ divisor` with an exact product. A fractional argument throws. */
export function mulDiv(a: number, b: number, divisor: number, rounding: Rounding): number {
  return divide(BigInt(a) * BigInt(b), BigInt(divisor), rounding);
}

export function valueOf(size: Size, price: Price, rounding: Rounding): Cash {
  return mulDiv(size, price, ONE, rounding);
}

export function shareOf(amount: Cash, share: Rate, rounding: Rounding): Cash {
  return mulDiv(amount, share, ONE, rounding);
}

export function roundToStep(amount: number, step: number, rounding: Rounding): number {
  return exactly(BigInt(divide(BigInt(amount), BigInt(step), rounding)) * BigInt(step));
}
