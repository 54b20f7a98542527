import { ONE, type Cash, type Price, type Rate, type Size } from './units.ts';

const MINUS = 45;
const POINT = 46;
const ZERO = 48;

/**
 * Reads plain decimal text as millionths, or gives undefined when it is not a number, has a non-zero
 * seventh decimal or is too large to be exact. It scans by hand because every feed message comes through it.
 */
export function tryParseDecimal(text: string): number | undefined {
  const negative = text.charCodeAt(0) === MINUS;
  let millionths = 0;
  let digits = 0;
  let placeValue: number | undefined;
  for (let index = negative ? 1 : 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === POINT && placeValue === undefined) {
      placeValue = ONE;
      continue;
    }
    const digit = code - ZERO;
    if (digit < 0 || digit > 9) return undefined;
    digits++;
    if (placeValue === undefined) millionths = millionths * 10 + digit * ONE;
    else if (placeValue > 1) millionths += digit * (placeValue /= 10);
    else if (digit !== 0) return undefined;
  }
  if (digits === 0 || millionths > Number.MAX_SAFE_INTEGER) return undefined;
  return negative ? 0 - millionths : millionths;
}

export function parseDecimal(text: string): number {
  const millionths = tryParseDecimal(text);
  if (millionths === undefined) {
    throw new RangeError(`${JSON.stringify(text.slice(0, 40))} is not a number with at most six decimals`);
  }
  return millionths;
}

function formatDecimal(millionths: number, decimalsMin: number): string {
  if (!Number.isSafeInteger(millionths)) throw new RangeError(`${millionths} is not a count of millionths`);
  const digits = String(Math.abs(millionths)).padStart(7, '0');
  const fraction = digits.slice(-6).replace(/0+$/, '').padEnd(decimalsMin, '0');
  return `${millionths < 0 ? '-' : ''}${digits.slice(0, -6)}${fraction && '.'}${fraction}`;
}

export const formatCash = (amount: Cash): string => formatDecimal(amount, 2);
export const formatPrice = (price: Price): string => formatDecimal(price, 2);
export const formatSize = (size: Size): string => formatDecimal(size, 0);
export const formatRate = (rate: Rate): string => formatDecimal(rate, 0);

// Making one costs far more than using it.
let dollarFormat: Intl.NumberFormat | undefined;

/** Dollars to the nearest cent, for a sentence that a person reads: `-$1,234.50`. */
export function describeCash(amount: Cash): string {
  dollarFormat ??= new Intl.NumberFormat('en-US', {
    style: 'currency',
    currency: 'USD',
    signDisplay: 'negative',
  });
  return dollarFormat.format(amount / ONE);
}
