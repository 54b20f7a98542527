/** Prices, sizes and cash, all exact in millionths. The simulators keep their own arithmetic on purpose. */
export type Micros = bigint;

export const UNIT: Micros = 1_000_000n;
export const PENNY: Micros = 10_000n;

/** Undefined unless the text is a plain decimal that is exact in millionths. */
export function readDecimal(text: unknown): Micros | undefined {
  const match = typeof text === 'string' ? /^(-?)(\d{1,30})(?:\.(\d{1,6})0{0,30})?$/.exec(text) : null;
  if (!match) return undefined;
  const magnitude = BigInt(match[2]! + (match[3] ?? '').padEnd(6, '0'));
  return match[1] ? -magnitude : magnitude;
}

export function decimal(text: string): Micros {
  const value = readDecimal(text);
  if (value === undefined) throw new RangeError(`"${text}" is not a decimal of at most 6 places.`);
  return value;
}

/** With at least `placesMin` decimals, and more only where the value needs them. */
export function decimalText(value: Micros, placesMin = 0): string {
  const digits = absolute(value).toString().padStart(7, '0');
  const fraction = digits.slice(-6).replace(/0+$/, '').padEnd(placesMin, '0');
  return `${value < 0n ? '-' : ''}${digits.slice(0, -6)}${fraction && `.${fraction}`}`;
}

export type Rounding = 'down' | 'up';

/** Down is toward minus infinity. The divisor is positive. */
export function divide(dividend: bigint, divisor: bigint, rounding: Rounding): bigint {
  const remainder = ((dividend % divisor) + divisor) % divisor;
  return (dividend - remainder) / divisor + (rounding === 'up' && remainder > 0n ? 1n : 0n);
}

export function times(a: Micros, b: Micros, rounding: Rounding): Micros {
  return divide(a * b, UNIT, rounding);
}

export function roundTo(value: Micros, step: Micros, rounding: Rounding): Micros {
  return divide(value, step, rounding) * step;
}

export function least(a: bigint, b: bigint): bigint {
  return a < b ? a : b;
}

export function absolute(value: bigint): bigint {
  return value < 0n ? -value : value;
}

export function total(values: readonly bigint[]): bigint {
  return values.reduce((sum, value) => sum + value, 0n);
}
